#pragma once

#include "core/repair/Recovery.h"

#include <optional>

namespace pgolens {

/// One edit that can rename many C++ functions: of an identifier, or of the scope that holds them.
struct NameChange {
    /// As in the source: "net", "app::net", or empty for the global scope.
    std::string before;
    std::string after;
    auto operator<=>(const NameChange&) const = default;
};

/// The one edit that turns one symbol into the other; none if it takes more.
std::optional<NameChange> changeBetween(llvm::StringRef before, llvm::StringRef after);

/// The name of a proposal's record; empty if neither the profile nor the baseline has more than its GUID.
Name oldNameOf(const Proposal& proposal, const Match& match);
/// Today's name for it; empty unless the user has agreed, or the pair is more likely right than wrong.
Name newNameOf(const Proposal& proposal);

/// Whether two keys differ only as releases of LLVM do, in the character after the file.
bool differsInSeparator(Name before, Name after);

} // namespace pgolens
