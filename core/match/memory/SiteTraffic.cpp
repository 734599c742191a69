#include "core/match/memory/SiteTraffic.h"

#include "core/match/memory/CodeFrames.h"

#include <llvm/ADT/DenseSet.h>

#include <map>
#include <set>

namespace pgolens {
namespace {

/// A site that contexts pass through, with its inline stack from its function's own frame inwards.
struct CallFrames {
    PassedSite site;
    MemStack frames;
};

/// The frames at which the loader can enter the function's record.
std::set<MemFrame> recordedFrames(const MemProfile& profile, Guid function) {
    std::set<MemFrame> frames;
    const auto record = std::ranges::lower_bound(profile.records, function, {}, &MemRecord::function);
    if (record == profile.records.end() || record->function != function)
        return frames;
    for (const Allocation& allocation : record->allocations)
        frames.insert(placeOf(allocation.stack.front()));
    for (const MemCallSite& call : record->callSites)
        for (const MemFrame& frame : call.stack)
            frames.insert(placeOf(frame));
    return frames;
}

/// As the loader does, it skips the inner frames that are not `recorded`.
MemStack framesOf(const FunctionMatch& function, const SiteMatch& site, const std::set<MemFrame>& recorded) {
    if (!site.site)
        return {{function.guid, site.position.lineOffset, site.position.column}};
    MemStack frames;
    for (const Location* location : function.code->inlineStack((*function.code)[site.site].location))
        if (const MemFrame frame = memFrameOf(*function.code, *location);
            !frames.empty() || recorded.contains(frame) ||
            recorded.contains({frame.function, frame.lineOffset}))
            frames.push_back(frame);
    std::ranges::reverse(frames);
    return frames;
}

/// A profile without columns fits any.
bool isAt(const FrameMatch& frame, MemFrame place) {
    place.column = frame.position.column == 0 ? 0 : place.column;
    return placeOf(frame) == place;
}

} // namespace

void forEachPassingContext(const Match& match, llvm::ArrayRef<FunctionId> functions,
                           llvm::function_ref<void(AllocationId, llvm::ArrayRef<PassedSite>)> visit) {
    llvm::DenseSet<std::uint32_t> isWanted;
    std::map<std::pair<Guid, std::uint32_t>, std::vector<CallFrames>> callsByLine;
    for (const FunctionId id : functions) {
        isWanted.insert(id.index());
        const std::set<MemFrame> recorded = recordedFrames(*match.profile->memory, match[id].guid);
        for (const auto& [index, site] : llvm::enumerate(match[id].sites))
            if (MemStack frames = framesOf(match[id], site, recorded); isPassedThrough(site) &&
                                                                       site.state != State::Unprofiled &&
                                                                       !site.salvaged && !frames.empty()) {
                std::vector<CallFrames>& calls =
                    callsByLine[{frames.front().function, frames.front().lineOffset}];
                calls.push_back({{id, static_cast<std::uint32_t>(index)}, std::move(frames)});
            }
    }
    for (const auto& [index, context] : llvm::enumerate(match.allocations)) {
        llvm::SmallVector<PassedSite> passed;
        if (context.site && isWanted.contains(context.function.index()))
            passed.push_back({context.function, *context.site});
        std::set<const CallFrames*> seen;
        for (const auto& [depth, frame] : llvm::enumerate(context.frames)) {
            const auto calls = callsByLine.find({frame.guid, frame.position.lineOffset});
            if (calls == callsByLine.end())
                continue;
            const auto inwards = llvm::reverse(llvm::ArrayRef(context.frames).take_front(depth + 1));
            for (const CallFrames& call : calls->second)
                if (llvm::all_of(llvm::zip(inwards, call.frames),
                                 [](const auto& pair) { return std::apply(isAt, pair); }) &&
                    seen.insert(&call).second)
                    passed.push_back(call.site);
        }
        if (!passed.empty())
            visit(AllocationId(index), passed);
    }
}

void forEachPassingContext(const Match& match, llvm::ArrayRef<FunctionId> functions,
                           llvm::ArrayRef<std::uint64_t> contextWeights,
                           llvm::function_ref<void(std::uint64_t, llvm::ArrayRef<PassedSite>)> visit) {
    forEachPassingContext(match, functions, [&](AllocationId context, llvm::ArrayRef<PassedSite> sites) {
        visit(contextWeights.empty() ? match[context].info[MemField::TotalSize]
                                     : contextWeights[context.index()],
              sites);
    });
    // The frames of a call that LLVM's salvage has moved are at another place, so only its bytes are known.
    for (const FunctionId id : contextWeights.empty() ? functions : llvm::ArrayRef<FunctionId>())
        for (const auto& [index, site] : llvm::enumerate(match[id].sites))
            if (site.salvaged && isPassedThrough(site))
                visit(site.weight, PassedSite{id, static_cast<std::uint32_t>(index)});
}

std::vector<std::uint64_t> weighSites(const Match& match, FunctionId function,
                                      llvm::ArrayRef<std::uint64_t> contextWeights) {
    std::vector<std::uint64_t> weights(match[function].sites.size());
    forEachPassingContext(match, function, contextWeights,
                          [&](std::uint64_t weight, llvm::ArrayRef<PassedSite> sites) {
                              for (const PassedSite& passed : sites)
                                  weights[passed.site] = llvm::SaturatingAdd(weights[passed.site], weight);
                          });
    return weights;
}

} // namespace pgolens
