#include "views/allocations/AllocationSites.h"

#include "core/callgraph/StackFiltering.h"
#include "core/match/memory/Askers.h"
#include "core/match/memory/CodeFrames.h"
#include "core/match/memory/RepairedHints.h"
#include "core/report/Figures.h"

#include <map>

namespace pgolens {
namespace {

/// An allocation call. A context that the code lacks has only its leaf frame to go by.
auto callOf(const AllocationMatch& context) {
    return std::tuple(context.function, context.site, placeOf(context.frames.front()));
}

/// Of all calls, whatever the filter leaves out.
auto hintsOfCalls(const Match& match) {
    std::map<decltype(callOf({})), AllocationHint> hints;
    for (const AllocationMatch& context : match.allocations) {
        const AllocationHint hint = isCompared(match) ? attachedHint(match, context) : context.hint;
        if (AllocationHint& known = hints.try_emplace(callOf(context), hint).first->second; known != hint)
            known = AllocationHint::Ambiguous;
    }
    return hints;
}

/// The first of the frames that are left, from `from` up, that is the user's; failing that, the nearest.
std::uint32_t tellingFrame(const AllocationMatch& context, const ContextPlace& place, std::uint32_t from,
                           Askers& askers) {
    const auto first = std::min(std::ranges::lower_bound(place.frames, from), place.frames.end() - 1);
    const auto found = std::find_if(
        first, place.frames.end(), [&](std::uint32_t frame) { return askers.canAsk(context.frames[frame]); });
    return found == place.frames.end() ? *first : *found;
}

/// For each context of a site, notes the first frame from the leaf that no other context shares with it.
void findOwnFrames(std::vector<AllocationId> contexts, const Match& match,
                   std::vector<ContextPlace>& places) {
    const auto key = [](const FrameMatch& frame) { return placeOf(frame); };
    llvm::sort(contexts, [&](AllocationId left, AllocationId right) {
        return std::ranges::lexicographical_compare(match[left].frames, match[right].frames, {}, key, key);
    });
    for (const auto& [left, right] : llvm::zip(contexts, llvm::drop_begin(contexts))) {
        const std::vector<FrameMatch>& frames = match[left].frames;
        const auto shared = static_cast<std::uint32_t>(
            std::ranges::mismatch(frames, match[right].frames, {}, key, key).in1 - frames.begin());
        for (const AllocationId id : {left, right})
            places[id.index()].ownFrame = std::max(places[id.index()].ownFrame, shared);
    }
}

} // namespace

AllocationSites groupBySite(std::shared_ptr<const Match> shared, const FrameFilter& filter) {
    const Match& match = *shared;
    AllocationSites result = {.match = std::move(shared),
                              .places = std::vector<ContextPlace>(match.allocations.size())};
    std::vector<WeighedStack> stacks = filterWholeStacks(match, HeapMetric::Bytes, filter);
    std::ranges::stable_sort(stacks, std::greater(),
                             [](const WeighedStack& stack) { return stack.weights.total(); });

    Askers askers;
    const auto hints = hintsOfCalls(match);
    std::map<std::pair<decltype(callOf({})), MemFrame>, std::size_t> indices;
    for (const WeighedStack& stack : stacks) {
        const AllocationMatch& context = match[stack.context];
        ContextPlace& place = result.places[stack.context.index()];
        for (const StackFrame& frame : llvm::reverse(stack.frames))
            place.frames.push_back(context.frames.size() - 1 - frame.depth);
        place.asker = tellingFrame(context, place, 0, askers);
        place.ownFrame = place.asker + 1;

        const auto [entry, isNew] =
            indices.try_emplace({callOf(context), placeOf(context.frames[place.asker])}, result.sites.size());
        AllocationSite& site = isNew ? result.sites.emplace_back() : result.sites[entry->second];
        site.contexts.push_back(stack.context);
        site.hint = hints.at(callOf(context));
        for (auto [sum, metric] : llvm::zip(site.weights, allHeapMetrics))
            sum = llvm::SaturatingAdd(sum, weightOf(context, metric));
        if (context.hint == AllocationHint::Cold)
            result.coldContexts.push_back(stack.context);
    }
    std::ranges::stable_sort(result.sites, std::greater(),
                             [](const AllocationSite& site) { return site[HeapMetric::Bytes]; });
    for (const auto& [index, site] : llvm::enumerate(result.sites)) {
        findOwnFrames(site.contexts, match, result.places);
        for (const AllocationId id : site.contexts) {
            ContextPlace& place = result.places[id.index()];
            place.site = index;
            place.ownFrame = tellingFrame(match[id], place, place.ownFrame, askers);
        }
    }
    return result;
}

} // namespace pgolens
