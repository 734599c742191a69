#include "core/callgraph/CallDiagram.h"
#include "core/callgraph/ContextTree.h"
#include "core/callgraph/NodeSearch.h"
#include "core/callgraph/WeightFlow.h"
#include "core/diagram/Layout.h"
#include "tests/support/CountedProgram.h"
#include "tests/support/Matching.h"
#include "tests/support/Paths.h"

#include <QTest>

#include <random>

using namespace pgolens;
using namespace pgolens::test;
using namespace std::chrono_literals;

namespace {

CallGraph graphOf(const QStringList& code, const QString& profile) {
    return buildCallGraph(std::make_shared<Match>(matchFiles(code, profile)));
}

QString edgeText(const CallGraph& graph, const CallEdge& edge) {
    return QString::fromStdString(llvm::formatv("{0}>{1} {2} {3} {4}", graph[edge.from].name.text(),
                                                graph[edge.to].name.text(), callKindName(edge.kind),
                                                stateName(edge.state), edge.count));
}

/// Functions f0 to fN with random weights and calls, cycles among them.
QByteArray randomSamples(unsigned seed, unsigned count) {
    std::mt19937 random(seed);
    QString text;
    for (unsigned function = 0; function < count; ++function) {
        text += QString("f%1:1:1\n").arg(function);
        for (unsigned line = 1; line <= 3; ++line)
            text += QString(" %1: %2 f%3:%2\n").arg(line).arg(1 + random() % 1000).arg(random() % count);
    }
    return text.toUtf8();
}

/// "depth name total" for each frame, callers first.
QStringList outline(const ContextTree& tree, ContextId id = ContextId(0)) {
    QStringList lines = {
        QString("%1 %2 %3").arg(tree[id].depth).arg(tree[id].name.str().c_str()).arg(tree[id].total)};
    for (const ContextId child : tree[id].children)
        lines += outline(tree, child);
    return lines;
}

} // namespace

class CallGraphTest : public QObject {
    Q_OBJECT
    Sandbox box_;
    CallGraph counted_;

    NodeId node(llvm::StringRef name) const { return must(findNode(counted_, name)); }

    QStringList namesOf(llvm::ArrayRef<NodeId> nodes) const {
        QStringList names;
        for (const NodeId id : nodes)
            names << QString::fromStdString(counted_[id].name.str());
        names.sort();
        return names;
    }

private Q_SLOTS:
    void initTestCase() {
        countedProgram(box_);
        nestedSamples(box_);
        counted_ = graphOf({box_.path("ir")}, box_.path("instr.profdata"));
    }

    void callsHaveTheirKindStateAndCount() {
        QStringList edges;
        for (const CallEdge& edge : counted_.edges)
            edges << edgeText(counted_, edge);
        edges.sort();
        QCOMPARE(edges, (QStringList{"down>down direct matched 5", "edited>leaf direct stale 0",
                                     "leaf>square inlined matched 25", "main>down direct matched 1",
                                     "main>edited direct matched 20", "main>middle direct matched 100",
                                     "main>other indirect matched 100", "middle>leaf direct matched 100"}));
    }

    void aStaleCallerGetsTheCallsThatOthersDoNotExplain() {
        const CallNode& edited = counted_[node("edited")];
        QCOMPARE(edited.inclusive - edited.own, (counted_[node("leaf")].own * 20 + 60) / 120);
    }

    void recursionCountsWeightOnce() {
        QCOMPARE(counted_[node("down")].inclusive, counted_[node("down")].own);
        QCOMPARE(counted_[node("main")].inclusive, counted_.match->weights.total());
    }

    void aRareWayIntoACycleGetsLittleOfItsWeight() {
        // 0 calls 1 and 2. Then 2 calls 3 999 times, and 1 calls it once; 3 calls back into 2 once.
        const Digraph calls(4, {{0, 1, 1}, {0, 2, 1}, {1, 3, 1}, {2, 3, 999}, {3, 2, 1}});
        const WeightFlow flow = shareOutWeight({calls, {0, 0, 0, 0}}, {0, 0, 0, 1001});
        // From 3, a stack goes on through 1 with p = 0.001 + 0.999 * 0.5 * p, which is 2 in 1001.
        QCOMPARE(flow.inclusive, (std::vector<std::uint64_t>{1001, 2, 1000, 1001}));
    }

    /// An interpreter whose `get` calls back into it six times, among a million other calls.
    void aRareCallWithinACycleGetsLittleOfItsWeight() {
        const CallGraph graph =
            graphOf({}, box_.write("interpreter.prof", "main:1:1\n 1: 1 call:1\n"
                                                       "call:1:1\n 1: 1000000 run:1000000\n"
                                                       "run:1:1\n 1: 1000000 call:999993\n"
                                                       " 2: 1000000 get:1000000\n"
                                                       "get:1:1\n 1: 500000\n 2: 6 call:6\n"));
        const auto inclusiveOf = [&](llvm::StringRef name) {
            return graph[must(findNode(graph, name))].inclusive;
        };
        QVERIFY2(inclusiveOf("get") < 501'000, qPrintable(QString::number(inclusiveOf("get"))));
        QVERIFY(inclusiveOf("run") > 3'300'000);
        QCOMPARE(inclusiveOf("main"), graph.match->weights.total());
    }

    void aCycleTooLargeToSolveStillHandsUpAllItsWeight() {
        constexpr std::uint32_t size = 2000;
        std::vector<Arc> arcs = {{size, 0, 1}};
        for (std::uint32_t node = 0; node < size; ++node)
            arcs.push_back({node, (node + 1) % size, 5});
        const WeightFlow flow = shareOutWeight({{size + 1, arcs}, std::vector<std::uint64_t>(size + 1)},
                                               std::vector<double>(size + 1, 1));
        QCOMPARE(flow.inclusive[0], size);
        QCOMPARE(flow.inclusive[size], size + 1);
    }

    void removedNodesAreBridged() {
        const PrunedGraph pruned = prune(counted_, {.maxNodes = 0, .pinned = {node("main"), node("leaf")}});
        QCOMPARE(pruned.edges.size(), 1U);
        QVERIFY(pruned.edges[0].kind == CallKind::Bridge);
        QCOMPARE(pruned.edges[0].to, node("leaf"));
        VERIFY_CONTAINS(drawCallGraph(counted_, pruned).summary.c_str(), "2 of 7 functions");
    }

    void focusKeepsToItsDepths() {
        const auto around = [&](unsigned callers, unsigned callees) {
            return namesOf(
                prune(counted_, {.focus = node("middle"), .callerDepth = callers, .calleeDepth = callees})
                    .nodes);
        };
        QCOMPARE(around(0, 0), QStringList{"middle"});
        QCOMPARE(around(1, 1), (QStringList{"leaf", "main", "middle"}));
        QCOMPARE(around(0, 2), (QStringList{"leaf", "middle", "square"}));
        QCOMPARE(namesOf(hiddenNeighbors(counted_, {node("middle")}, node("leaf"), 8)),
                 (QStringList{"edited", "square"}));
    }

    void samplesAloneGiveAGraphAndTrees() {
        const CallGraph graph = graphOf({}, box_.path("nested.prof"));
        QCOMPARE(graph[must(findNode(graph, "main"))].inclusive, 1000U);
        QCOMPARE(std::ranges::count(graph.edges, CallKind::Inlined, &CallEdge::kind), 3);
        QCOMPARE(
            outline(buildContextTree(FilteredProfile(graph.match), TreeDirection::TopDown)),
            (QStringList{"0  1000", "1 main 810", "2 parse 700", "3 scan 400", "1 work 190", "2 scan 40"}));
        QCOMPARE(outline(buildContextTree(FilteredProfile(graph.match), TreeDirection::BottomUp)),
                 (QStringList{"0  1000", "1 scan 440", "2 parse 400", "3 main 400", "2 work 40",
                              "1 parse 300", "2 main 300", "1 work 150", "1 main 110"}));
    }

    void aCallThatNoSampleCaughtComesFromTheOnlyCaller() {
        const CallGraph graph =
            graphOf({box_.path("ir")}, box_.write("rare.prof", "middle:7:1\n 0: 7\nother:5:1\n 0: 5\n"));
        // The code calls `other` only through a pointer.
        QCOMPARE(graph[must(findNode(graph, "main"))].inclusive, 7U);
    }

    void callingContextsBecomeStacks() {
        const QString profile =
            box_.write("cs.prof", "[main:1 @ a:2 @ b]:7:1\n 1: 7\n[main:1 @ a]:5:1\n 1: 5\n");
        QCOMPARE(outline(buildContextTree(FilteredProfile(std::make_shared<Match>(matchFiles({}, profile))),
                                          TreeDirection::TopDown)),
                 (QStringList{"0  12", "1 main 12", "2 a 12", "3 b 7"}));
    }

    void allocationFramesHoldAllBytes() {
        const CallGraph graph = graphOf({}, sourcePath("resources/example/old/memprof.profdata"));
        std::uint64_t bytes = 0;
        std::size_t contexts = 0;
        for (const CallNode& frame : graph.nodes) {
            QVERIFY(frame.inclusive <= graph.match->weights.total());
            bytes += frame.allocation ? frame.own : 0;
            contexts += frame.allocation ? frame.allocation->contexts.size() : 0;
        }
        QCOMPARE(bytes, graph.match->weights.total());
        QCOMPARE(contexts, graph.match->allocations.size());
    }

    void randomGraphsStayWithinTheirBounds() {
        for (unsigned seed = 0; seed < 8; ++seed) {
            const CallGraph graph = graphOf({}, box_.write("random.prof", randomSamples(seed, 60)));
            for (const CallNode& function : graph.nodes)
                QVERIFY(function.own <= function.inclusive &&
                        function.inclusive <= graph.match->weights.total());
            const PrunedGraph pruned = prune(graph, {.maxNodes = 12});
            QCOMPARE(pruned.nodes.size(), 12U);
            for (const CallEdge& edge : pruned.edges)
                QVERIFY(llvm::is_contained(pruned.nodes, edge.from) &&
                        llvm::is_contained(pruned.nodes, edge.to));
        }
    }

    void layoutKeepsNodesApart() {
        Diagram diagram = drawCallGraph(counted_, prune(counted_, {}));
        diagram.nodes.resize(12, {.title = "alone"});
        std::vector<QRectF> boxes;
        for (const NodePlace& place : must(layOut(diagram, 60s, Job())).nodes) {
            const QRectF box(place.center.x - place.size.x / 2, place.center.y - place.size.y / 2,
                             place.size.x, place.size.y);
            QVERIFY(box.isValid() &&
                    llvm::none_of(boxes, [&](const QRectF& other) { return other.intersects(box); }));
            boxes.push_back(box);
        }
        QCOMPARE(boxes.size(), 12U);
    }

    void layoutStopsAtItsLimitAndWhenCancelled() {
        const CallGraph graph = graphOf({}, box_.write("large.prof", randomSamples(1, 1500)));
        const Diagram diagram = drawCallGraph(graph, prune(graph, {.maxNodes = 1500}));
        VERIFY_CONTAINS(messageOf(layOut(diagram, 1ms, Job())), "time limit");
        Job cancelled;
        cancelled.cancel();
        VERIFY_CONTAINS(messageOf(layOut(diagram, 600s, cancelled)), "cancelled");
    }
};

QTEST_GUILESS_MAIN(CallGraphTest)
#include "CallGraphTest.moc"
