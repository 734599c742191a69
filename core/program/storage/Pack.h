#pragma once

#include "core/program/Unit.h"
#include "core/support/Job.h"

#include <llvm/Support/MemoryBuffer.h>

namespace pgolens {

// A pack holds units of one stage, and each of their distinct functions and names once. It is what workers
// hand back, and what snapshots and the cache hold. docs/formats.md has its layout.

using Units = std::vector<std::shared_ptr<const Unit>>;

enum class Compression : std::uint8_t { Zstd, None };

/// The bytes depend only on the units' facts and order.
std::string packUnits(llvm::ArrayRef<const Unit*> units, const Job& job,
                      Compression compression = Compression::Zstd);
std::string packUnit(const Unit& unit);

/// Some bytes of a file, which they keep open.
struct PackBytes {
    std::shared_ptr<const llvm::MemoryBuffer> file;
    llvm::StringRef bytes;
    /// What a message on damage starts with.
    std::string complaint;
};

/// Reads all but the functions' bodies, which are decoded and checked when they are asked for.
Expected<std::vector<Unit>> openPack(PackBytes pack, const Job& job);
/// The same for a copy of a pack of one unit.
Expected<Unit> openUnit(llvm::StringRef bytes, std::string complaint);

/// After this, using the unit reads no file and throws nothing.
Error decodeBodies(const Unit& unit);
Error decodeBodies(const Units& units, const Job& job);

/// Of all that a pack holds of the unit, but for its commit.
WideDigest identityOf(const Unit& unit);

} // namespace pgolens
