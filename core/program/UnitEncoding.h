#pragma once

#include "core/program/Unit.h"
#include "core/support/Problem.h"

namespace pgolens {

/// The unit as Unit.fbs describes it. Its path and command are left out, so the bytes are the same anywhere.
std::string encodeUnit(const Unit& unit);
/// Whatever the bytes are, a unit that this returns has passed `checkFunction`.
Expected<Unit> decodeUnit(llvm::StringRef bytes);

/// `encodeUnit`, compressed and with a checksum: what workers hand back, and snapshots and the cache hold.
std::string packUnit(const Unit& unit);
Expected<Unit> unpackUnit(llvm::StringRef bytes);

/// Fails unless every index and enumerator is in range, and every inline stack ends within the limit.
Error checkFunction(const Function& function);

} // namespace pgolens
