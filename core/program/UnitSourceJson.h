#pragma once

#include "core/program/Unit.h"
#include "core/support/Problem.h"

#include <llvm/Support/JSON.h>

namespace pgolens {

/// A unit's source as a field of a worker's request.
llvm::json::Value toJson(const UnitSource& source);
/// `value` may be null, as `json::Object::get` returns for a missing field.
Expected<UnitSource> unitSourceFromJson(const llvm::json::Value* value);

/// "instr", "lines" or "probes".
llvm::StringRef stageName(Stage stage);
std::optional<Stage> parseStage(llvm::StringRef name);

} // namespace pgolens
