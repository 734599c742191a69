#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace pgolens::test {

using Seeds = std::vector<std::string>;

/// One of the formats that pgolens reads with its own code.
struct Reader {
    llvm::StringLiteral name;
    /// Reads the bytes, uses what they hold, and says whether they were valid. No bytes may crash it.
    /// It aborts if what was read does not survive being written and read again.
    bool (*accepts)(llvm::StringRef bytes);
    /// Valid inputs, made by today's writers.
    Seeds (*seeds)();
};

llvm::ArrayRef<Reader> readers();

} // namespace pgolens::test
