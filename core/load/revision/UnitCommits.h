#pragma once

#include "core/git/Repository.h"
#include "core/program/Unit.h"

#include <mutex>
#include <optional>

namespace pgolens {

/// Finds the commit that units were compiled from, for snapshots. Safe in any thread.
class UnitCommits {
public:
    /// Empty unless the unit was just compiled in a git checkout, from files that are all as in its HEAD.
    std::string of(const Unit& unit);

private:
    struct Checkout {
        std::string root;
        std::string head;
        std::set<std::string> uncommitted;
    };
    const Checkout& checkoutAround(const std::string& file);

    std::mutex mutex_;
    std::map<std::string, Checkout> checkouts_;
};

/// The text that a file of the unit's debug information had when the unit was compiled, as git has it;
/// nothing if that is not known. `todaysPath` is any file or folder of today's checkout.
std::optional<std::string> sourceFromGit(const Unit& unit, llvm::StringRef file,
                                         const std::string& todaysPath, const Job& job);

} // namespace pgolens
