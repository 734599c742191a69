#include "core/diagram/Labels.h"
#include "core/heat/FlowDiagram.h"
#include "core/heat/LineHeat.h"
#include "core/heat/Treemap.h"
#include "tests/support/CountedProgram.h"
#include "tests/support/Matching.h"

#include <QTest>

#include <random>

using namespace pgolens;
using namespace pgolens::test;

namespace {

Match matchOfFiles(const std::vector<std::pair<std::string, std::uint64_t>>& functions) {
    Match match;
    for (const auto& [file, weight] : functions) {
        FunctionMatch function = {.name = Name("f"), .position = {Name(file)}};
        function.weights.add(State::Matched, weight);
        match.functions.push_back(std::make_shared<FunctionMatch>(function));
    }
    return match;
}

QRectF rectOf(const Tile& tile) {
    return {tile.area.x, tile.area.y, tile.area.width, tile.area.height};
}

} // namespace

class HeatTest : public QObject {
    Q_OBJECT
    Sandbox box_;
    Match match_;

    FunctionId idOf(llvm::StringRef name) const { return FunctionIndex(match_).find(guidOf(name)); }

private Q_SLOTS:
    void initTestCase() {
        countedProgram(box_);
        match_ = matchFiles({box_.path("ir")}, box_.path("instr.profdata"));
    }

    void linesHaveTheirCountsAlsoInHeaders() {
        const FunctionHeat heat = functionHeat(match_, FunctionIndex(match_), idOf("leaf"));
        QCOMPARE(heat.excerpts.size(), 2U);
        const FileHeat& own = heat.files.at(heat.excerpts[0].start.file);
        QCOMPARE(own.at(5).count, 120U);
        QCOMPARE(own.at(6).count, 25U);
        QCOMPARE(heat.excerpts[1].function, Name("square"));
        QCOMPARE(heat.files.at(heat.excerpts[1].start.file).at(2).count, 25U);
        QCOMPARE(fileHeat(match_, heat.excerpts[0].start.file, {}).at(20).count, 20U);
    }

    void aStaleRecordLandsNowhere() {
        const FunctionHeat heat = functionHeat(match_, FunctionIndex(match_), idOf("edited"));
        const LineHeat& line = heat.files.begin()->second.at(13);
        QVERIFY(!line.count && line.state == State::Stale);
        QCOMPARE(heat.strays.size(), 1U);
        QCOMPARE(heat.strays[0].place, "1 counter");
        QCOMPARE(heat.strays[0].count, 20U);
    }

    void samplesPastTheFunctionsEndLandNowhere() {
        const Match match =
            matchFiles({box_.path("ir")}, box_.write("leaf.prof", "leaf:57:1\n 1: 50\n 40: 7\n 65534: 3\n"));
        const FunctionIndex index(match);
        const FunctionHeat heat = functionHeat(match, index, index.find(guidOf("leaf")));
        QCOMPARE(heat.files.at(heat.excerpts[0].start.file).at(5).count, 50U);
        QCOMPARE(heat.strays.size(), 2U);
        QCOMPARE(heat.strays[0].place, "line +40");
        QCOMPARE(heat.strays[1].place, "line -2");
    }

    void controlFlowShowsCounts() {
        const FlowDiagram flow = drawControlFlow(match_, idOf("leaf"), 60);
        QStringList texts;
        for (const DiagramNode& node : flow.diagram.nodes)
            texts << node.title.c_str();
        for (const DiagramEdge& edge : flow.diagram.edges)
            texts << edge.label.c_str();
        QCOMPARE(texts, (QStringList{"120", "25", "120", "95", "25", ""}));
    }

    void aLargeControlFlowIsReducedAndSaysSo() {
        const Function& code = *match_[idOf("main")].code;
        const BlockId last = blockAtLine(code, code.scopes[0].file, 23);
        const FlowDiagram flow = drawControlFlow(match_, idOf("main"), 3, last);
        QCOMPARE(flow.blocks.size(), 3U);
        QVERIFY(llvm::is_contained(flow.blocks, last));
        VERIFY_CONTAINS(flow.diagram.summary.c_str(),
                        QString("The 3 hottest of %1 blocks").arg(code.blocks.size()));
    }

    void foldersThatHoldOneThingAreJoined() {
        const SourceTree tree = buildSourceTree(matchOfFiles(
            {{"/usr/include/a.h", 1}, {"/usr/include/b.h", 2}, {"./c.c", 4}, {"c.c", 8}, {"d.c", 0}}));
        const std::vector<SourceId>& top = tree.nodes[0].children;
        QCOMPARE(top.size(), 2U);
        QCOMPARE(tree[top[0]].name, "c.c");
        QCOMPARE(tree[top[0]].amounts.weights.total(), 12U);
        QCOMPARE(tree[top[1]].name, "usr/include");
    }

    void functionsWithoutAFileAreByNamespace() {
        const SourceTree tree = buildSourceTree(matchFiles(
            {}, box_.write("scopes.prof", "_ZN1a1b1fEv:3:1\n 1: 3\n_ZN1a1b1gEv:2:1\n 1: 2\nh:1:1\n 1: 1\n")));
        const SourceNode& scope = tree[tree.nodes[1].children.front()];
        QCOMPARE(scope.name, "a::b::");
        QCOMPARE(scope.amounts.weights.total(), 5U);
    }

    void rustFunctionsAreByCrate() {
        const SourceTree tree = buildSourceTree(matchFiles(
            {}, box_.write("rust.prof", "_ZN3app4main17h0123456789abcdefE:3:1\n 1: 3\n"
                                        "_RNvXCs1a2b3c_3appINtB2_3BagyENtB2_5Weigh5weigh:2:1\n 1: 2\n"
                                        "_RNvCs4d5e_6helper3mix:1:1\n 1: 1\n")));
        const std::vector<SourceId>& crates = tree.nodes[0].children;
        QCOMPARE(crates.size(), 2U);
        QCOMPARE(tree[crates[0]].name, "app");
        QCOMPARE(tree[crates[0]].amounts.weights.total(), 5U);
        QCOMPARE(tree[crates[1]].name, "helper");
    }

    void aFunctionThatBecameHotGetsItsArea() {
        const std::vector<Difference> differences = {{0, 0.7}, {0.6, 0.1}, {0.4, 0.2}};
        const SourceTree tree =
            buildSourceTree(matchOfFiles({{"a.c", 0}, {"a.c", 6}, {"a.c", 4}}), differences);
        QCOMPARE(tree[tree.nodes[1].children.front()].function, FunctionId(0));
        QCOMPARE(mostChanged(differences, 2), (std::vector{FunctionId(0), FunctionId(1)}));
    }

    void tilesAreInProportionAndApart() {
        std::mt19937 random(7);
        for (const unsigned count : {1, 2, 30, 20000}) {
            std::vector<std::pair<std::string, std::uint64_t>> functions;
            functions.reserve(count);
            for (unsigned index = 0; index < count; ++index)
                functions.emplace_back("a.c", 1 + 1000000 / (1 + random() % (count * 20)));
            const SourceTree tree = buildSourceTree(matchOfFiles(functions));
            const std::vector<Tile> tiles = layOutTreemap(tree, SourceId(1), {0, 0, 300, 200}, {});
            QVERIFY(!tiles.empty() && tiles.size() < 1000);
            Weights sum;
            for (const auto& [index, tile] : llvm::enumerate(tiles)) {
                sum += tile.amounts.weights;
                const double share =
                    double(tile.amounts.weights.total()) / double(tree.nodes[0].amounts.weights.total());
                QVERIFY(std::abs(tile.area.width * tile.area.height - share * 60000) < 0.01);
                const QRectF inner = rectOf(tile).adjusted(0.01, 0.01, -0.01, -0.01);
                QVERIFY(QRectF(0, 0, 300, 200).contains(inner));
                QVERIFY(llvm::none_of(llvm::ArrayRef(tiles).take_front(index),
                                      [&](const Tile& other) { return rectOf(other).intersects(inner); }));
            }
            QVERIFY(sum == tree.nodes[0].amounts.weights);
        }
    }

    void namesAreSplitAndShortenedByCharacter() {
        QCOMPARE(splitScope("a::b<…>::operator std::size_t").base, "operator std::size_t");
        QCOMPARE(splitScope("f::'lambda'(a::b)::operator()").scope, "f::'lambda'(a::b)::");
        QCOMPARE(innerScope("boost::detail::parser<…>::", 22), "detail::parser<…>::");
        const auto fits = [](llvm::StringRef line) { return line.size() <= 10; };
        QCOMPARE(wrapName("execute_bytecodeInner", fits, 3),
                 (std::vector<std::string>{"execute_", "bytecode", "Inner"}));
        QCOMPARE(wrapName("fold_unbreakableword_end", fits, 3),
                 (std::vector<std::string>{"fold_", "unbreakableword_end"}));
        QCOMPARE(elide("ääääääööööö", 6), "ää…ööö");
    }
};

QTEST_GUILESS_MAIN(HeatTest)
#include "HeatTest.moc"
