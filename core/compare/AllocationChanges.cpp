#include "core/compare/Changes.h"

namespace pgolens {
namespace {

std::uint64_t bytesOf(const AllocationMatch& context) {
    return context.info[MemField::TotalSize];
}

/// The index of the function that holds a context's bytes; none if it has none on either side.
std::optional<std::size_t> functionOf(const ProfileDiff& diff, const Match& match,
                                      const AllocationMatch& context) {
    const auto found = context.function ? diff.byGuid.find(match[context.function].guid) : diff.byGuid.end();
    return found == diff.byGuid.end() ? std::nullopt : std::optional(found->second);
}

void markHotFunctions(ProfileDiff& diff, const Match& match, FunctionChange::Side FunctionChange::* side) {
    const std::uint64_t threshold = hotThreshold(*match.profile, match.kind);
    for (const AllocationMatch& context : match.allocations)
        if (const std::optional<std::size_t> function = functionOf(diff, match, context))
            markIfHot(diff.functions[*function].*side, bytesOf(context), threshold);
}

} // namespace

void addAllocationChanges(ProfileDiff& diff) {
    markHotFunctions(diff, *diff.before, &FunctionChange::before);
    markHotFunctions(diff, *diff.after, &FunctionChange::after);
    std::unordered_map<std::uint64_t, const AllocationMatch*> earlier;
    for (const AllocationMatch& context : diff.before->allocations)
        earlier.emplace(context.id, &context);
    for (const AllocationMatch& after : diff.after->allocations) {
        const auto partner = earlier.find(after.id);
        const std::optional<std::size_t> function = functionOf(diff, *diff.after, after);
        if (partner == earlier.end() || partner->second->hint == after.hint || !function)
            continue;
        const AllocationMatch& before = *partner->second;
        diff.changedHints.push_back(
            {{*function, after.frames.front().position, "context " + std::to_string(after.id),
              importanceOf(diff, {bytesOf(before), bytesOf(after)})},
             after.id,
             before.hint,
             after.hint});
    }
}

} // namespace pgolens
