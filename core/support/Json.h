#pragma once

#include "core/support/Problem.h"

#include <llvm/Support/JSON.h>

namespace pgolens {

/// `llvm::json::parse`, which recurses, behind a limit on nesting.
Expected<llvm::json::Value> parseJson(llvm::StringRef text);

} // namespace pgolens
