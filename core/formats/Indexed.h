#pragma once

#include "core/profile/IndexVersion.h"
#include "core/profile/InstrProfile.h"
#include "core/support/Problem.h"

#include <llvm/Support/MemoryBuffer.h>

// LLVM's indexed format is the one that pgolens reads and writes by itself. A million records can then stay
// in their file, checked and ready for any thread, and the same format carries them to and from the workers.
namespace pgolens {

struct IndexedFile {
    std::uint32_t version = 0;
    /// Only LLVM's reader knows that section.
    bool hasMemProf = false;
    /// Null in a file that holds nothing but MemProf.
    std::shared_ptr<const InstrProfile> instr;
};

/// Checks the whole file. The records of the result are views over it.
Expected<IndexedFile> readIndexed(std::shared_ptr<const llvm::MemoryBuffer> file, llvm::StringRef path);

/// The bytes of an indexed file. They do not depend on the order of the records. An older version goes
/// without what it has no place for: build ids before 9, traces before 10, MC/DC bits before 11, vtables
/// before 12.
std::string writeIndexed(const InstrProfile& profile, unsigned version = newestIndexVersion);

} // namespace pgolens
