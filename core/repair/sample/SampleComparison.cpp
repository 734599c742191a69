#include "core/repair/sample/SampleComparison.h"

#include "core/repair/Comparisons.h"
#include "core/repair/sample/BodySamples.h"

#include <llvm/ADT/STLExtras.h>

namespace pgolens {
namespace {

/// Without the trained code, the profile's calls are all that there is to show of it.
Comparison compareByCalls(const SampleMoves& moves, const FlatFunction& samples, FunctionRef after,
                          const Pins& pins) {
    const SourceFunction old = callsAsFunction(samples);
    SourceFunction today =
        callsAsFunction(after ? callsAmong(*after, moves.placesOf(*after)) : std::vector<PlacedCall>());
    today.host = moves.profile().isProbeBased ? FunctionRef() : after;
    Comparison comparison = compareCalls(&old, &today, moves.correspondence(), pins);
    for (const auto [call, part] : llvm::zip_equal(old.calls, comparison.before))
        part.count = samples.lineAt(call.place.sampleLocation())->targets.front().entries();
    for (const PartPair& pair : comparison.pairs)
        comparison.after[pair.after].count = comparison.before[pair.before].count;
    return comparison;
}

/// `evidence` may start with the samples of the function's own trained version.
EstimatedFlow flowOf(const SampleMoves& moves, const SourceFunction& function, FunctionRef code,
                     BodyEvidence evidence, const SampleTopUp* topUp) {
    evidence.limits = moves.limitsOf(moves.newCallsOf(
        moves.placesOf(*code), evidence.sources.empty() ? nullptr : evidence.sources.front().move));
    if (code == function.host) {
        for (const auto& [donor, move] : moves.donationsTo(function))
            evidence.sources.push_back({SampleCounts(*donor), &move});
        evidence.topUp = topUp ? topUp->edgeCountsOf(function) : llvm::ArrayRef<std::uint64_t>();
    }
    const BodySamples body(*code, moves.placesOf(*code), evidence, moves.profile());
    EstimatedFlow flow = body.flow();
    // Samples belong to blocks, so a branch matters only where a block behind it has none.
    for (const auto [index, count] : llvm::enumerate(flow.counts.blocks)) {
        const BodySamples::Sample sample = body.executionsOf(BlockId(index));
        count = sample.count;
        flow.estimatedBlocks[index] = sample.isEstimated;
    }
    for (const auto [block, rule] : llvm::zip_equal(code->blocks, flow.rules))
        if (llvm::none_of(code->edgesOf(block),
                          [&](const Edge& edge) { return edge.to && flow.estimatedBlocks[edge.to.index()]; }))
            rule = Rule::None;
    return flow;
}

} // namespace

Comparison compareSamples(const SampleMoves& moves, const FlatFunction& samples, const SampleStep& step,
                          const Pins& pins, const SampleTopUp* topUp) {
    const SourceFunction* trained =
        moves.correspondence().before().find(SampleMoves::sourceGuidOf(samples.symbol));
    const FunctionRef after = step.move ? step.move->after : FunctionRef();
    const FunctionRef before = step.move ? step.move->before
                               : trained ? trained->definition()
                                         : FunctionRef();
    if (!before)
        return compareByCalls(moves, samples, after, pins);
    const std::vector<std::uint64_t> oldCounts = samplesByBlock(*before, samples, moves.profile());
    if (!after)
        return compareCode({before, oldCounts}, {}, nullptr);
    const CodePairing pairing = step.move->pairing ? *step.move->pairing : identityPairing(*after);
    const EstimatedFlow flow =
        flowOf(moves, *step.after, after, {{{SampleCounts(samples), step.move}}}, topUp);
    return compareCode({before, oldCounts}, CountedCode::of(after, flow), &pairing);
}

Comparison compareNewFunction(const SampleMoves& moves, const FunctionMatch& function,
                              const SampleTopUp* topUp) {
    const SourceFunction* today =
        function.code ? moves.correspondence().after().find(sourceName(function.code->name).guid()) : nullptr;
    if (!today || !today->definition())
        return {};
    const std::vector<SampleMoves::Donation>& donations = moves.donationsTo(*today);
    const EstimatedFlow flow = flowOf(moves, *today, today->host, {}, topUp);
    if (donations.empty())
        return compareCode({}, CountedCode::of(today->host, flow), nullptr);
    const auto& [donor, move] = donations.front();
    return compareCode({move.before, samplesByBlock(*move.before, *donor, moves.profile())},
                       CountedCode::of(today->host, flow), move.pairing.get());
}

} // namespace pgolens
