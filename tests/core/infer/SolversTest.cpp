#include "core/infer/Circulation.h"
#include "core/infer/FlowEstimate.h"
#include "core/infer/Propagation.h"

#include <QRandomGenerator>
#include <QTest>

#include <algorithm>
#include <limits>
#include <vector>

using namespace pgolens;

namespace {

struct TestArc {
    std::size_t from = 0;
    std::size_t to = 0;
    std::int64_t wanted = 0;
    Circulation::Costs costs;

    std::int64_t costAt(std::int64_t flow) const {
        return flow > wanted ? (flow - wanted) * costs.raise : (wanted - flow) * costs.lower;
    }
};

/// A conserved flow costs least if sending one more unit round any cycle saves nothing. This is Bellman and
/// Ford's test.
bool hasCheaperCycle(std::size_t nodes, const std::vector<TestArc>& arcs, const Circulation& solved) {
    std::vector<std::int64_t> distances(nodes);
    bool hasImproved = true;
    for (std::size_t round = 0; round <= nodes && hasImproved; ++round) {
        hasImproved = false;
        const auto relax = [&](std::size_t from, std::size_t to, std::int64_t cost) {
            hasImproved |= distances[from] + cost < distances[to];
            distances[to] = std::min(distances[to], distances[from] + cost);
        };
        for (const auto [index, arc] : llvm::enumerate(arcs)) {
            const std::int64_t flow = solved.flowOf(index);
            relax(arc.from, arc.to, arc.costAt(flow + 1) - arc.costAt(flow));
            if (flow > 0)
                relax(arc.to, arc.from, arc.costAt(flow - 1) - arc.costAt(flow));
        }
    }
    return hasImproved;
}

/// Each block's successors with their static probabilities; -1 stands for a return.
Function functionOf(const std::vector<std::vector<std::pair<int, float>>>& successors) {
    Function function;
    function.edges = {{BlockId(), BlockId(0)}};
    for (const auto [index, targets] : llvm::enumerate(successors)) {
        Block& block = function.blocks.emplace_back();
        block.terminator = targets.front().first < 0 ? Terminator::Return : Terminator::Branch;
        block.edges.begin = function.edges.size();
        for (const auto& [to, probability] : targets)
            function.edges.push_back({BlockId(index), to < 0 ? BlockId() : BlockId(to), probability});
        block.edges.end = function.edges.size();
    }
    return function;
}

} // namespace

class SolversTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aCirculationIsConservedAndCostsLeast() {
        QRandomGenerator random(1);
        for (int trial = 0; trial < 300; ++trial) {
            const int nodes = 2 + random.bounded(20);
            Circulation circulation(nodes);
            std::vector<TestArc> arcs(random.bounded(4 * nodes));
            for (TestArc& arc : arcs) {
                const std::size_t from = random.bounded(nodes);
                arc = {from,
                       (from + 1 + random.bounded(nodes - 1)) % nodes,
                       random.bounded(1000),
                       {random.bounded(20), random.bounded(20)}};
                circulation.addArc(arc.from, arc.to, arc.wanted, arc.costs);
            }
            circulation.solve();
            std::vector<std::int64_t> excess(nodes);
            for (const auto [index, arc] : llvm::enumerate(arcs)) {
                QCOMPARE_GE(circulation.flowOf(index), 0);
                excess[arc.from] -= circulation.flowOf(index);
                excess[arc.to] += circulation.flowOf(index);
            }
            QCOMPARE(excess, std::vector<std::int64_t>(nodes));
            QVERIFY(!hasCheaperCycle(nodes, arcs, circulation));
        }
    }

    void countsSolveTheirEquationsInAnyControlFlow() {
        QRandomGenerator random(2);
        for (int trial = 0; trial < 200; ++trial) {
            Function function;
            function.blocks.resize(1 + random.bounded(30));
            const auto anyBlock = [&] {
                return BlockId(random.bounded(static_cast<int>(function.blocks.size())));
            };
            std::vector<double> shares;
            for (std::size_t block = 0; block < function.blocks.size(); ++block) {
                const double first = 0.99 * random.generateDouble();
                function.edges.insert(function.edges.end(),
                                      {{BlockId(block), anyBlock()}, {BlockId(block), anyBlock()}});
                shares.insert(shares.end(), {first, 0.99 - first});
            }
            std::vector<double> entering(function.blocks.size());
            entering.front() = 1000;
            const std::vector<double> counts = propagate(function, shares, entering, entering);
            for (const auto [edge, share] : llvm::zip_equal(function.edges, shares))
                entering[edge.to.index()] += counts[edge.from.index()] * share;
            for (const auto [count, sum] : llvm::zip_equal(counts, entering))
                QCOMPARE_LE(std::abs(count - sum), 1e-6);
        }
    }

    void aLoopThatIsNeverLeftRunsAsOftenAsItIsKnownTo() {
        Function function;
        function.blocks.resize(3);
        function.edges = {{BlockId(0), BlockId(1)}, {BlockId(1), BlockId(2)}, {BlockId(2), BlockId(1)}};
        const std::vector<double> counts = propagate(function, {1, 1, 1}, {1, 0, 0}, {1, 500, 500});
        // The one entry has to end somewhere in the loop.
        QVERIFY(counts[2] >= 500 && counts[1] <= 501);
    }

    void aSampledLoopWhoseExitsWereMissedDoesNotRunAway() {
        // Block 1 heads a loop over 2 and 3, and leaves it for 4. Block 3 may throw, to 5.
        Function function = functionOf(
            {{{1, 1}}, {{2, 0.97F}, {4, 0.03F}}, {{3, 1}}, {{1, 1}, {5, 1e-6F}}, {{-1, 1}}, {{-1, 1}}});
        function.blocks[3].terminator = Terminator::Invoke;
        FlowEvidence evidence(function);
        evidence.known.blocks = {0, std::nullopt, 60, std::nullopt, 0, std::nullopt};
        const std::uint64_t count = estimateFlow(function, evidence).counts.blocks[3];
        QCOMPARE_GE(count, 30U);
        QCOMPARE_LE(count, 120U);
    }

    void newCodeInASampledLoopFollowsTheBlockBeforeIt() {
        // Block 1 heads a loop that samples never saw end. Its new way, 3, may fail and leave for 5.
        const Function function = functionOf({{{1, 1}},
                                              {{2, 0.5F}, {3, 0.5F}},
                                              {{4, 1}},
                                              {{4, 0.5F}, {5, 0.5F}},
                                              {{1, 0.97F}, {5, 0.03F}},
                                              {{-1, 1}}});
        FlowEvidence evidence(function);
        evidence.areCountsSampled = true;
        evidence.known.blocks = {0, 10000, 10000, std::nullopt, 10000, 0};
        // A tenth, as the manual says of a new path.
        QCOMPARE(estimateFlow(function, evidence).counts.blocks[3], 1000U);
    }

    void aSurplusTakesAnEarlyReturnAndNoException() {
        // A long chain of new conditions leads to a call, and then to trained code that seldom ran.
        constexpr int call = 41;
        constexpr int pad = call + 2;
        constexpr int exit = call + 3;
        std::vector<std::vector<std::pair<int, float>>> successors = {{{1, 0.5F}, {exit, 0.5F}}};
        for (int block = 1; block < call; block += 2) {
            successors.push_back({{block + 1, 0.5F}, {block + 2, 0.5F}});
            successors.push_back({{block + 2, 1}});
        }
        successors.insert(successors.end(),
                          {{{call + 1, 1}, {pad, 1e-6F}}, {{exit, 1}}, {{-1, 1}}, {{-1, 1}}});
        Function function = functionOf(successors);
        function.blocks[call].terminator = Terminator::Invoke;
        function.blocks[pad].isLandingPad = true;
        FlowEvidence evidence(function);
        evidence.known.edges.front() = 10000;
        evidence.known.blocks[call + 1] = 20;
        QCOMPARE(estimateFlow(function, evidence).counts.blocks[pad], 0U);

        // Trained code behind the pad shows that it does throw.
        successors[pad] = {{exit + 1, 1}};
        successors.push_back({{exit, 1}});
        function = functionOf(successors);
        function.blocks[call].terminator = Terminator::Invoke;
        function.blocks[pad].isLandingPad = true;
        evidence = FlowEvidence(function);
        evidence.known.edges.front() = 10000;
        evidence.known.blocks[call + 1] = 4500;
        evidence.known.blocks[exit + 1] = 500;
        QCOMPARE(estimateFlow(function, evidence).counts.blocks[exit + 1], 500U);
    }

    void aGuessAgreesWithTheCountedTestOfItsResult() {
        // The new branch of block 0 sets a result in 1 or 2. Block 3 tests it, and training counted that.
        Function function = functionOf(
            {{{1, 0.5F}, {2, 0.5F}}, {{3, 1}}, {{3, 1}}, {{4, 0.5F}, {5, 0.5F}}, {{-1, 1}}, {{-1, 1}}});
        function.edges[function.blocks[1].edges.begin].decidedSlot = 1;
        FlowEvidence evidence(function);
        evidence.known.edges.front() = 10000;
        evidence.setOutcomes(function, BlockId(3), {100, 9900}, Basis::SameSource, Firmness::Measured);
        QCOMPARE(estimateFlow(function, evidence).counts.blocks[1], 100U);
    }

    void aNewCaseIsAsCommonAsTheMedianTrainedOne() {
        Function function = functionOf({{{1, 0.2F}, {2, 0.2F}, {3, 0.2F}, {4, 0.2F}, {5, 0.2F}},
                                        {{6, 1}},
                                        {{6, 1}},
                                        {{6, 1}},
                                        {{6, 1}},
                                        {{6, 1}},
                                        {{-1, 1}}});
        function.blocks[0].terminator = Terminator::Switch;
        // Too long for a mere guard.
        function.blocks[5].instructions = {0, 20};
        FlowEvidence evidence(function);
        evidence.known.blocks = {10000, 9000, 850, 100, 50, std::nullopt, 10000};
        QCOMPARE(estimateFlow(function, evidence).counts.blocks[5], 100U);
    }
};

QTEST_GUILESS_MAIN(SolversTest)
#include "SolversTest.moc"
