#pragma once

#include "core/compare/Overlap.h"
#include "core/match/Match.h"

#include <unordered_map>

namespace pgolens {

/// One function, over all its records.
struct FunctionChange {
    struct Side {
        /// In that side's match; none if it lacks the function.
        FunctionId id;
        std::uint64_t weight = 0;
        /// Of that profile's total.
        double share = 0;
        /// One of its counts reaches that profile's hot threshold.
        bool isHot = false;
    };

    /// Empty if only the GUID is known.
    Name name;
    Guid guid = 0;
    Position position;
    Side before;
    Side after;

    /// From -1 to 1.
    double change() const { return after.share - before.share; }
    bool hasChanged() const { return after.share != before.share; }
    bool becameHot() const { return !before.isHot && after.isHot; }
    bool wentCold() const { return before.isHot && !after.isHot; }
};

/// Where a change is.
struct ChangePlace {
    /// An index into `ProfileDiff::functions`.
    std::size_t function = 0;
    /// Its file and line need code.
    Position position;
    /// For people: "block 7", "counters 2 and 3", "offset 4.1", "indirect call 0".
    std::string label;
    /// The mean of the shares of both profiles' totals that pass through it. Lists are ranked by it.
    double importance = 0;
};

/// A branch that goes mostly another way than it did.
struct FlippedBranch {
    struct Side {
        /// How often it went the way that it used to prefer, and how often it ran.
        std::uint64_t taken = 0;
        std::uint64_t total = 0;
    };

    ChangePlace place;
    /// Told from the counts alone, for want of code that fits both profiles.
    bool isInferred = false;
    Side before;
    Side after;
};

/// A value site with another top target.
struct ChangedTarget {
    struct Side {
        Target top;
        std::uint64_t total = 0;
    };

    ChangePlace place;
    SiteRole role = SiteRole::IndirectCall;
    Side before;
    Side after;
};

/// An allocation context of another class.
struct ChangedHint {
    ChangePlace place;
    /// LLVM's full context id.
    std::uint64_t context = 0;
    AllocationHint before = AllocationHint::None;
    AllocationHint after = AllocationHint::None;
};

/// What there was of a profile that was repaired before it was compared.
struct DiffRepair {
    std::shared_ptr<const Profile> given;
    /// What the overlap would have been.
    double overlapAsGiven = 0;
    RepairedWeight weight;
};

struct ProfileDiff {
    std::shared_ptr<const Match> before;
    std::shared_ptr<const Match> after;
    Overlap overlap;
    /// Every function with weight on either side, the greatest change of share first.
    std::vector<FunctionChange> functions;
    /// Most important first.
    std::vector<FlippedBranch> flippedBranches;
    std::vector<ChangedTarget> changedTargets;
    std::vector<ChangedHint> changedHints;
    /// How many functions with weight in both profiles have other code in each, and so no branches and sites
    /// to compare.
    std::size_t editedFunctions = 0;

    /// Set if `before` is of a repaired profile.
    std::optional<DiffRepair> repair;
    /// The first profile as the user knows it.
    const Profile& givenBefore() const { return repair ? *repair->given : *before->profile; }

    /// Indices into `functions`, by `FunctionMatch::guid` of either side.
    std::unordered_map<Guid, std::size_t> byGuid;
    /// Null for a function without weight on both sides.
    const FunctionChange* find(Guid guid) const {
        const auto found = byGuid.find(guid);
        return found == byGuid.end() ? nullptr : &functions[found->second];
    }
};

/// A sentence if `before` was repaired for code that `after` does not fit, as with two runs of the trained
/// code; else empty.
std::string warnOfStaleAfter(const ProfileDiff& diff);

/// Fails, naming both files, if the layers are of kinds that cannot be compared.
Error checkComparable(const Profile& before, ProfileKind beforeKind, const Profile& after,
                      ProfileKind afterKind);

/// Compares two profiles, each matched to the same program or to none. Kinds that differ are refused.
Expected<ProfileDiff> compareProfiles(std::shared_ptr<const Match> before,
                                      std::shared_ptr<const Match> after);

} // namespace pgolens
