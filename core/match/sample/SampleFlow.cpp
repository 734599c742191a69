#include "core/match/sample/SampleFlow.h"

#include "core/match/sample/FlatProfile.h"
#include "core/match/sample/SampleCode.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/Transforms/Utils/SampleProfileInference.h>

namespace pgolens {
namespace {

using BlockSamples = std::vector<std::optional<std::uint64_t>>;

/// Whether a path leads to each block from outside the function, along the edges or against them.
llvm::BitVector reachable(const Function& function, BlockId Edge::* from, BlockId Edge::* to) {
    std::vector<llvm::SmallVector<BlockId, 2>> next(function.blocks.size());
    std::vector<BlockId> pending;
    for (const Edge& edge : function.edges) {
        if (!(edge.*from))
            pending.push_back(edge.*to);
        else if (edge.*to)
            next[(edge.*from).index()].push_back(edge.*to);
    }
    llvm::BitVector reached(function.blocks.size());
    while (!pending.empty()) {
        const std::uint32_t block = pending.back().index();
        pending.pop_back();
        if (!reached[block])
            llvm::append_range(pending, next[block]);
        reached[block] = true;
    }
    return reached;
}

/// `isLive` marks the blocks between the entry and an exit, which alone carry flow.
std::vector<std::uint64_t> inferEdges(const Function& function, const llvm::BitVector& isLive,
                                      const BlockSamples& samples) {
    llvm::FlowFunction flow;
    std::vector<std::uint64_t> flowIndex(function.blocks.size());
    for (const auto [index, weight] : llvm::enumerate(samples)) {
        flowIndex[index] = flow.Blocks.size();
        if (isLive[index])
            flow.Blocks.push_back({flow.Blocks.size(), weight.value_or(0), !weight});
    }
    std::vector<std::uint64_t> counts(function.edges.size());
    if (flow.Blocks.size() < 2 ||
        llvm::all_of(flow.Blocks, [](const auto& block) { return block.Weight == 0; }))
        return counts;
    if (!flow.Blocks.front().HasUnknownWeight)
        flow.Blocks.front().Weight = std::max<std::uint64_t>(flow.Blocks.front().Weight, 1);

    // The slots of a switch that lead to one block are one jump, and share its flow.
    std::map<std::pair<BlockId, BlockId>, std::size_t> jumpIndex;
    std::vector<llvm::SmallVector<std::size_t, 1>> slots;
    for (const auto [index, edge] : llvm::enumerate(function.edges)) {
        if (!edge.from || !edge.to || !isLive[edge.from.index()] || !isLive[edge.to.index()])
            continue;
        const auto [jump, isNew] = jumpIndex.try_emplace({edge.from, edge.to}, slots.size());
        if (isNew) {
            const Block& target = function[edge.to];
            flow.Jumps.push_back(
                {.Source = flowIndex[edge.from.index()],
                 .Target = flowIndex[edge.to.index()],
                 .IsUnlikely = target.isLandingPad || target.terminator == Terminator::Unreachable});
            slots.emplace_back();
        }
        slots[jump->second].push_back(index);
    }
    for (llvm::FlowJump& jump : flow.Jumps) {
        flow.Blocks[jump.Source].SuccJumps.push_back(&jump);
        flow.Blocks[jump.Target].PredJumps.push_back(&jump);
    }
    llvm::applyFlowInference(flow);
    for (const auto [jump, edges] : llvm::zip(flow.Jumps, slots))
        for (const auto [rank, edge] : llvm::enumerate(edges))
            counts[edge] = jump.Flow / edges.size() + (rank < jump.Flow % edges.size() ? 1 : 0);
    return counts;
}

/// Where the code's locations find their samples, if LLVM's salvage moves them.
std::map<SampleLocation, SampleLocation> salvagedLocations(const FunctionMatch& function,
                                                           const SampleProfile& profile) {
    std::map<SampleLocation, SampleLocation> moved;
    for (const LineMatch& line : function.lines)
        if (line.state == State::Matched || line.state == State::Suspect)
            moved[{line.position.lineOffset, profile.isProbeBased ? 0 : line.position.discriminator}] =
                line.recorded;
    return moved;
}

} // namespace

SampleFlow::SampleFlow(const Match& match, llvm::function_ref<bool(const FunctionMatch&)> isWanted)
    : profile_(*match.profile->sample) {
    for (const std::shared_ptr<const FunctionMatch>& function : match.functions)
        if (isWanted(*function))
            instances_.try_emplace(function->guid);
    if (instances_.empty())
        return;
    hotCount_ = hotThreshold(*match.profile, match.kind);
    for (const SampleRecord& record : profile_.records)
        collect(record, !record.callers.empty() && record.total >= hotCount_);
}

void SampleFlow::collect(const SampleRecord& record, bool isInlined) {
    if (const auto found = instances_.find(record.function.guid); found != instances_.end())
        (isInlined ? found->second.inlined : found->second.others).push_back(&record);
    for (const SampleRecord& inlinee : record.inlinees)
        collect(inlinee, profile_.isPreInlined || inlinee.total >= hotCount_);
}

std::map<SampleLocation, std::uint64_t>
SampleFlow::samplesOf(llvm::ArrayRef<const SampleRecord*> records) const {
    std::map<SampleLocation, std::uint64_t> samples;
    const auto add = [&](SampleLocation location, std::uint64_t count) {
        // Flow inference multiplies counts by costs in 64 bits.
        constexpr std::uint64_t largest = std::uint64_t(1) << 48;
        std::uint64_t& sum = samples[loadedLocation(location, profile_)];
        sum = std::min(llvm::SaturatingAdd(sum, count), largest);
    };
    for (const SampleRecord* record : records) {
        for (const BodySample& sample : record->body)
            add(sample.location, sample.count);
        // A hot call is inlined again, and brings its first samples into the block. A cold one weighs
        // nothing.
        for (const SampleRecord& inlinee : record->inlinees)
            if (!profile_.isProbeBased)
                add(inlinee.callSite, inlinee.total >= hotCount_ ? entriesOf(inlinee) : 0);
    }
    return samples;
}

std::vector<std::vector<std::uint64_t>> SampleFlow::edgeCountsOf(const FunctionMatch& function) const {
    const Function& code = *function.code;
    if (code.blocks.size() > mostInferredBlocks)
        return {};
    llvm::BitVector isLive = reachable(code, &Edge::from, &Edge::to);
    isLive &= reachable(code, &Edge::to, &Edge::from);
    const std::vector<Place> places = placesOf(code, profile_);
    const std::map<SampleLocation, SampleLocation> moved = salvagedLocations(function, profile_);

    const auto infer = [&](llvm::ArrayRef<const SampleRecord*> records) {
        const std::map<SampleLocation, std::uint64_t> samples = samplesOf(records);
        BlockSamples blocks(code.blocks.size());
        for (const Place& place : places) {
            const auto target = function.salvaged ? moved.find(place.location) : moved.end();
            const auto sample = samples.find(target == moved.end() ? place.location : target->second);
            if (place.block && place.kind != Place::Kind::Unsampled && sample != samples.end())
                blocks[place.block.index()] =
                    std::max(blocks[place.block.index()].value_or(0), sample->second);
        }
        return inferEdges(code, isLive, blocks);
    };
    const Instances& instances = instances_.at(function.guid);
    std::vector<std::vector<std::uint64_t>> copies = {infer(instances.others)};
    for (const SampleRecord* record : instances.inlined)
        copies.push_back(infer(record));
    return copies;
}

} // namespace pgolens
