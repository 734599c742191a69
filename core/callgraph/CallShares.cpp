#include "core/callgraph/CallShares.h"

#include "core/callgraph/GraphBuilder.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <cmath>

namespace pgolens {
namespace {

/// Only the ratios among a function's calls matter, so new rates are in parts of this.
constexpr double wholeRate = 0x1p32;

double countOf(const Arc& arc) {
    return static_cast<double>(arc.weight);
}

/// Calls `visit` with each caller of `node`, and its share of the calls that were not inlined.
void forEachRealCaller(const CountedCalls& calls, std::uint32_t node,
                       llvm::function_ref<void(std::uint32_t, double)> visit) {
    const auto arcs = llvm::make_filter_range(calls.rates.calls.entering(node), [&](std::uint32_t arc) {
        return calls.graph.edges[calls.edgeOfCall[arc]].kind != CallKind::Inlined;
    });
    auto sum = static_cast<double>(calls.rates.unknownCalls[node]);
    for (const std::uint32_t arc : arcs)
        sum += countOf(calls.rates.calls[arc]);
    for (const std::uint32_t arc : arcs)
        visit(calls.rates.calls[arc].from, countOf(calls.rates.calls[arc]) / sum);
}

/// The weight that each function gets when all of `offered` takes its first step up.
std::vector<double> stepUp(const CountedCalls& calls, llvm::ArrayRef<double> offered) {
    std::vector<double> arrived(offered.size());
    for (std::uint32_t node = 0; node < offered.size(); ++node)
        if (offered[node] > 0)
            forEachRealCaller(calls, node, [&](std::uint32_t caller, double share) {
                arrived[caller] += share * offered[node];
            });
    return arrived;
}

/// Multiplies each arc's count, and each node's unknown calls, by a factor. Calls that vanish lose their
/// edge.
void scaleCalls(CountedCalls& calls, llvm::function_ref<double(const Arc&)> arcFactor,
                llvm::function_ref<double(std::uint32_t)> unknownFactor) {
    const Digraph& shape = calls.rates.calls;
    std::vector<Arc> arcs;
    std::vector<std::uint32_t> edgeOfCall;
    for (auto [node, unknownCalls] : llvm::enumerate(calls.rates.unknownCalls)) {
        const double unknown = static_cast<double>(unknownCalls) * std::max(unknownFactor(node), 0.0);
        const auto scaled = [&](std::uint32_t arc) {
            return countOf(shape[arc]) * std::max(arcFactor(shape[arc]), 0.0);
        };
        double sum = unknown;
        for (const std::uint32_t arc : shape.entering(node))
            sum += scaled(arc);
        const auto rateOf = [&](double count) -> std::uint64_t {
            return sum > 0 ? std::llround(count / sum * wholeRate) : 0;
        };
        unknownCalls = rateOf(unknown);
        for (const std::uint32_t arc : shape.entering(node))
            if (const std::uint64_t rate = rateOf(scaled(arc)); rate > 0) {
                arcs.push_back({shape[arc].from, shape[arc].to, rate});
                edgeOfCall.push_back(calls.edgeOfCall[arc]);
            }
    }
    calls.rates.calls = {calls.graph.nodes.size(), std::move(arcs)};
    calls.rates = withEntrances(std::move(calls.rates));
    calls.edgeOfCall = std::move(edgeOfCall);
}

} // namespace

std::vector<double> sharesOfRealCalls(const CountedCalls& calls, llvm::ArrayRef<double> shares) {
    std::vector<double> means(shares.size());
    for (std::uint32_t node = 0; node < shares.size(); ++node)
        forEachRealCaller(calls, node,
                          [&](std::uint32_t caller, double share) { means[node] += share * shares[caller]; });
    return means;
}

std::vector<double> focusCalls(CountedCalls& calls, const std::vector<bool>& isFocus) {
    const std::vector<double> below = sharesBelow(calls.rates, isFocus);
    std::vector<double> shares = sharesOfRealCalls(calls, below);
    const std::vector<double> own = ownWeightsOf(calls.graph);
    const std::vector<double> all = shareOutWeight(calls.rates, own).perCall;
    const std::vector<double> unfocused = shareOutWeight(stoppingAt(calls.rates, isFocus), own).perCall;
    // Of the weight below a call, that which has no focus below it counts only if it has one above.
    const auto counting = [&](std::uint32_t callee, double above) {
        constexpr double noise = 1e-9;
        const double weight = all[callee] - (isFocus[callee] ? 0 : unfocused[callee] * (1 - above));
        return weight > noise * all[callee] ? weight : 0;
    };
    scaleCalls(
        calls, [&](const Arc& arc) { return counting(arc.to, below[arc.from]); },
        [&](std::uint32_t node) { return counting(node, 0); });
    return shares;
}

void dropCallsBelow(CountedCalls& calls, llvm::ArrayRef<double> below) {
    scaleCalls(calls, [&](const Arc& arc) { return 1 - below[arc.from]; }, [](std::uint32_t) { return 1.0; });
}

std::vector<double> weightAtOutermost(const CountedCalls& calls, llvm::ArrayRef<double> offered,
                                      const std::vector<bool>& isMarked, llvm::ArrayRef<double> below) {
    std::vector<double> weights = shareOutWeight(calls.rates, stepUp(calls, offered)).perCall;
    for (auto [node, weight] : llvm::enumerate(weights)) {
        auto outermostCalls = static_cast<double>(calls.rates.unknownCalls[node]);
        for (const std::uint32_t arc : calls.rates.calls.entering(node))
            outermostCalls += countOf(calls.rates.calls[arc]) * (1 - below[calls.rates.calls[arc].from]);
        weight *= isMarked[node] ? outermostCalls : 0;
    }
    return weights;
}

std::vector<double> weightAtInnermost(const CountedCalls& calls, llvm::ArrayRef<double> offered,
                                      const std::vector<bool>& isMarked) {
    const CallRates stopped = withEntrances(stoppingAt(calls.rates, isMarked));
    std::vector<double> weights = shareOutWeight(stopped, stepUp(calls, offered)).perCall;
    for (auto [node, weight] : llvm::enumerate(weights))
        weight *= isMarked[node] ? static_cast<double>(stopped.unknownCalls[node]) : 0;
    return weights;
}

} // namespace pgolens
