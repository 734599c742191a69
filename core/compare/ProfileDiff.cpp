#include "core/compare/ProfileDiff.h"

#include "core/compare/Changes.h"
#include "core/profile/Compatibility.h"
#include "core/support/Format.h"

#include <cmath>

namespace pgolens {
namespace {

void addFunctions(ProfileDiff& diff, const Match& match, FunctionChange::Side FunctionChange::* which) {
    for (const auto [index, function] : llvm::enumerate(match.functions)) {
        const std::uint64_t weight = function->weights.total();
        if (weight == 0 && !diff.byGuid.contains(function->guid))
            continue;
        const auto [entry, isNew] = diff.byGuid.try_emplace(function->guid, diff.functions.size());
        FunctionChange& change = isNew ? diff.functions.emplace_back() : diff.functions[entry->second];
        change.guid = function->guid;
        if (change.name.empty())
            change.name = function->name;
        if (change.position.file.empty())
            change.position = function->position;
        FunctionChange::Side& side = change.*which;
        if (!side.id || weight > match[side.id].weights.total())
            side.id = FunctionId(index);
        side.weight = llvm::SaturatingAdd(side.weight, weight);
        side.share = shareOf(side.weight, match.weights.total());
    }
}

void listFunctions(ProfileDiff& diff) {
    addFunctions(diff, *diff.before, &FunctionChange::before);
    addFunctions(diff, *diff.after, &FunctionChange::after);
    // A function that gained its first weight was passed over on the first side.
    for (const auto [index, function] : llvm::enumerate(diff.before->functions))
        if (const auto found = diff.byGuid.find(function->guid); found != diff.byGuid.end())
            if (FunctionId& id = diff.functions[found->second].before.id; !id)
                id = FunctionId(index);
    std::ranges::sort(diff.functions, [](const FunctionChange& left, const FunctionChange& right) {
        return std::tuple(std::abs(right.change()), right.after.weight, left.name, left.guid) <
               std::tuple(std::abs(left.change()), left.after.weight, right.name, right.guid);
    });
    for (const auto [index, function] : llvm::enumerate(diff.functions))
        diff.byGuid[function.guid] = index;
}

template <typename Change>
void rank(std::vector<Change>& changes) {
    std::ranges::stable_sort(changes, std::greater(),
                             [](const Change& change) { return change.place.importance; });
}

} // namespace

std::string warnOfStaleAfter(const ProfileDiff& diff) {
    // Even a fresh profile loses some: samples 1% or 2%, and the corpus's MemProf contexts up to 7%.
    constexpr double mostThatFreshLoses = 0.1;
    const Match& after = *diff.after;
    std::uint64_t lost = after.weights.lost();
    for (const AllocationMatch& context : after.allocations)
        lost -= context.takesNoHint ? std::min(lost, context.info[MemField::TotalSize]) : 0;
    const double share = shareOf(lost, after.weights.total());
    if (!diff.repair || share <= mostThatFreshLoses)
        return {};
    return "The second profile does not look fresh: " + formatPercent(share) +
           " of it does not fit the code, and only the first was repaired.";
}

Error checkComparable(const Profile& before, ProfileKind beforeKind, const Profile& after,
                      ProfileKind afterKind) {
    const Profile earlier = onlyLayer(before, beforeKind);
    const Profile later = onlyLayer(after, afterKind);
    if (Error error = checkCompatible(earlier, later, "compared"))
        return error;
    if (beforeKind != afterKind && !isSampleKind(beforeKind))
        return problem(earlier.path + " is " + describeContent(earlier) + " and " + later.path + " is " +
                       describeContent(later) + "; they cannot be compared");
    return Error::success();
}

Expected<ProfileDiff> compareProfiles(std::shared_ptr<const Match> before,
                                      std::shared_ptr<const Match> after) {
    if (Error error = checkComparable(*before->profile, before->kind, *after->profile, after->kind))
        return error;
    const ProfileKind kind = after->kind;
    ProfileDiff diff{std::move(before), std::move(after)};
    diff.overlap = overlapOf(*diff.before->profile, *diff.after->profile, kind);
    listFunctions(diff);
    switch (traitsOf(kind).records) {
    case RecordType::Counters:
        addInstrChanges(diff);
        break;
    case RecordType::Samples:
        addSampleChanges(diff);
        break;
    case RecordType::Allocations:
        addAllocationChanges(diff);
        break;
    }
    rank(diff.flippedBranches);
    rank(diff.changedTargets);
    rank(diff.changedHints);
    return diff;
}

} // namespace pgolens
