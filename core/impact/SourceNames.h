#pragma once

#include "core/program/Unit.h"

#include <llvm/ADT/DenseMap.h>

#include <map>

namespace pgolens {

/// Gives the files that a compiler's outputs name the spelling that they have in the unit's facts.
class SourceNames {
public:
    explicit SourceNames(const Unit& unit);

    /// `file` itself if the facts have no such file.
    Name spellingOf(Name file);

private:
    std::string directory_;
    std::map<std::string, Name> byPath_;
    llvm::DenseMap<Name, Name> known_;
};

} // namespace pgolens
