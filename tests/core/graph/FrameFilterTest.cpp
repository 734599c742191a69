#include "core/callgraph/FilteredProfile.h"
#include "core/callgraph/NodeSearch.h"
#include "core/callgraph/Pruning.h"
#include "core/heat/LineHeat.h"
#include "core/match/SystemCode.h"
#include "core/match/memory/Contexts.h"
#include "core/match/memory/RepairedHints.h"
#include "tests/support/CountedProgram.h"
#include "tests/support/Matching.h"
#include "tests/support/Paths.h"
#include "tests/support/TwoRevisions.h"

#include <QTest>

#include <map>
#include <random>

using namespace pgolens;
using namespace pgolens::test;

namespace {

NamePattern oneOf(const std::vector<std::string>& names) {
    return {names.front(), [names](llvm::StringRef name) { return llvm::is_contained(names, name); }};
}

/// "name own/inclusive" for each function that has weight, by name.
QString figuresOf(const FilteredProfile& profile) {
    QStringList figures;
    for (const CallNode& node : profile.graph().nodes)
        if (node.inclusive > 0)
            figures << QString("%1 %2/%3").arg(node.name.str().c_str()).arg(node.own).arg(node.inclusive);
    figures.sort();
    return figures.join(", ");
}

/// Functions f0 to f7 that call each other at random, and that `main` calls. By callee, then by caller.
using RandomCalls = std::vector<std::map<std::string, unsigned>>;
constexpr unsigned randomFunctions = 8;
constexpr unsigned ownSamples = 1'000'000;

QByteArray profileOf(const RandomCalls& calls) {
    std::map<std::string, QString> bodies;
    for (const auto& [callee, callers] : llvm::enumerate(calls)) {
        bodies["f" + std::to_string(callee)] += QString(" 100: %1\n").arg(ownSamples);
        for (const auto& [caller, count] : callers)
            bodies[caller] += QString(" %1: 0 f%2:%3\n").arg(callee + 1).arg(callee).arg(count);
    }
    QString text;
    for (const auto& [name, body] : bodies)
        text += QString::fromStdString(name) + ":1:0\n" + body;
    return text.toUtf8();
}

/// A stack of the function, leaf first, with each caller drawn by its share of the calls.
std::vector<std::string> drawStack(const RandomCalls& calls, unsigned function, std::mt19937& random) {
    std::vector<std::string> stack = {"f" + std::to_string(function)};
    while (stack.back() != "main") {
        const std::map<std::string, unsigned>& callers = calls[stack.back()[1] - '0'];
        const auto counts = llvm::make_second_range(callers);
        stack.push_back(
            std::next(callers.begin(), std::discrete_distribution(counts.begin(), counts.end())(random))
                ->first);
    }
    return stack;
}

/// pprof's rules; empty if the stack does not count.
std::string holderOf(const std::vector<std::string>& stack, const FrameFilter& filter) {
    const auto fits = [](const NamePattern& pattern) {
        return [&pattern](const std::string& name) { return pattern.matches && pattern.matches(name); };
    };
    if (filter.focus.matches && llvm::none_of(stack, fits(filter.focus)))
        return {};
    const auto pruned = std::find_if(stack.rbegin(), stack.rend(), fits(filter.prune));
    return *std::find_if_not(pruned == stack.rend() ? stack.begin() : pruned.base() - 1, stack.end(),
                             fits(filter.hide));
}

constexpr const char* heapSource = R"(// Two contexts share the allocation in `make`.
volatile long sink;
#define KEEP __attribute__((noinline))
KEEP char* make(int size) {
    /* edit */
    return new char[size];
}
KEEP char* keep() { return make(1000); }
KEEP void churn() { for (int i = 0; i < 50; ++i) { char* p = make(8); sink = (long)p; delete[] p; } }
KEEP char* only() {
    /* edit */
    return new char[77];
}
int main() {
    sink = (long)keep();
    churn();
    sink = (long)only();
    for (int i = 0; i < 20000000; ++i) sink = i;
}
)";

} // namespace

class FrameFilterTest : public QObject {
    Q_OBJECT
    Sandbox box_;

    std::shared_ptr<const Match> alone(const QByteArray& text) const {
        return std::make_shared<Match>(matchFiles({}, box_.write("alone.prof", text)));
    }

private Q_SLOTS:
    void inlinedWeightIsFilteredExactly() {
        nestedSamples(box_);
        const auto match = std::make_shared<Match>(matchFiles({}, box_.path("nested.prof")));
        const auto ownWeights = [&](const FrameFilter& filter) {
            return figuresOf(FilteredProfile(match, filter)).remove(QRegularExpression("/\\d+"));
        };
        QCOMPARE(ownWeights({.hide = oneOf({"scan"})}), "main 110, parse 700, work 190");
        QCOMPARE(ownWeights({.hide = oneOf({"scan", "work"})}), "main 300, parse 700");
        QCOMPARE(ownWeights({.focus = oneOf({"work"})}), "main 0, scan 40, work 150");
        QCOMPARE(ownWeights({.prune = oneOf({"parse"})}), "main 110, parse 700, scan 40, work 150");
    }

    void hiddenFunctionsAreBridged() {
        const FilteredProfile profile(
            alone("main:1:1\n 1: 5 mid:2\nmid:1:2\n 1: 10 leaf:4\nleaf:1:4\n 1: 100\n"),
            {.hide = oneOf({"mid"})});
        QCOMPARE(figuresOf(profile), "leaf 100/100, main 15/115");
        QCOMPARE(profile.graph().edges.size(), 1U);
        QVERIFY(profile.graph().edges[0].kind == CallKind::Bridge);
        QCOMPARE(profile.graph().edges[0].weight, 100U);
    }

    void unknownCallersAreShownWhereACalleeOutweighsTheRoot() {
        const CallGraph graph =
            buildCallGraph(alone("main:1:1\n 1: 0 hot:9\nhot:1:10\n 1: 1000000\nthread:1:1\n 1: 0 hot:1\n"));
        const PrunedGraph pruned =
            prune(graph, {.maxNodes = 0, .pinned = {graph.root, must(findNode(graph, "hot"))}});
        QCOMPARE(graph[graph.root].inclusive, 900'000U);
        QVERIFY(llvm::is_contained(pruned.nodes, graph.unknownCallers));
        QCOMPARE(pruned.edges.back().from, graph.unknownCallers);
        QCOMPARE(pruned.edges.back().weight, 100'000U);
    }

    void estimatesAreThoseOfStacksDrawnAtRandom() {
        for (unsigned seed = 0; seed < 3; ++seed) {
            std::mt19937 random(seed);
            RandomCalls calls(randomFunctions);
            for (std::map<std::string, unsigned>& callers : calls) {
                callers["main"] = 20 + random() % 100;
                for (unsigned count = 0; count < 2; ++count)
                    callers["f" + std::to_string(random() % randomFunctions)] = 1 + random() % 300;
            }
            constexpr unsigned draws = 2000;
            std::vector<std::vector<std::string>> stacks;
            stacks.reserve(draws * randomFunctions);
            for (unsigned draw = 0; draw < draws * randomFunctions; ++draw)
                stacks.push_back(drawStack(calls, draw % randomFunctions, random));
            const std::shared_ptr<const Match> match = alone(profileOf(calls));
            for (const FrameFilter& filter : {FrameFilter{.focus = oneOf({"f1", "f2"})},
                                              {.hide = oneOf({"f0", "f3", "f4"})},
                                              {.prune = oneOf({"f5", "f6"})},
                                              {.hide = oneOf({"f5", "f0"}), .prune = oneOf({"f5", "f6"})}}) {
                std::map<std::string, double> drawn;
                for (const std::vector<std::string>& stack : stacks)
                    drawn[holderOf(stack, filter)] += 1.0 / draws;
                const FilteredProfile profile(match, filter);
                for (const auto& [index, function] : llvm::enumerate(match->functions)) {
                    const double weight = double(profile.weightsOf(FunctionId(index)).total()) / ownSamples;
                    // The standard deviation is at most 0.5 * sqrt(randomFunctions / draws), or 0.032.
                    QVERIFY2(std::abs(weight - drawn[function->name.str()]) < 0.1,
                             llvm::formatv("seed {0}, {1}: {2} has {3}, not {4}", seed, filter.describe(),
                                           function->name.text(), weight, drawn[function->name.str()])
                                 .str()
                                 .c_str());
                }
            }
        }
    }

    void systemCodeIsKnownByNameOrFile() {
        for (const char* name :
             {"_ZNSt6vectorIiSaIiEE9push_backERKi", "_ZNKSt8functionIFvvEEclEv", "_ZSt4sortIPiEvT_S1_",
              "_Znwm", "_ZN9__gnu_cxx13new_allocatorIiE8allocateEmPKv", "_ZNSaIcEC1Ev", "__libc_start_main",
              "a.cpp;_ZSt1fv", "_ZN4core3fmt5write17h0123456789abcdefE"})
            QVERIFY2(isSystemCode(Name(name), {}), name);
        for (const char* name : {"main", "_Z1fSt6vectorIiSaIiEE", "_ZN5Stack4pushEi", "_ZN12_GLOBAL__N_11fEv",
                                 "_ZN1AnwEm", "_ZN3app4main17h0123456789abcdefE"})
            QVERIFY2(!isSystemCode(Name(name), Name("src/usr/include/a.h")), name);
        QVERIFY(isSystemCode(Name("_ZN5boost1fEv"), Name("/usr/include/boost/f.hpp")));
    }

    void heapProfilesHaveMetricsAndHintsAfterRepair() {
        const TwoRevisions box("heap.cpp", heapSource,
                               QByteArray(heapSource).replace("/* edit */", "sink = 1;\n"));
        box.trainBoth(ProfileKind::MemProf);
        Inputs inputs = {{box.stdPath("new.bc")}, {box.stdPath("old.prof")}, {box.stdPath("old.bc")}};
        inputs.matchOptions = {.coldLifetime = 0.002, .coldDensity = 1e9};
        Job job;
        const Analysis analysis = must(analyze(inputs, {}, job)).front();
        const auto hintsBySize = [](const Match& match, const auto& hintOf) {
            std::map<std::uint64_t, std::optional<AllocationHint>> hints;
            for (const auto& [index, context] : llvm::enumerate(match.allocations))
                if (llvm::is_contained({77, 400, 1000}, context.info[MemField::TotalSize]))
                    hints[context.info[MemField::TotalSize]] = hintOf(index);
            return hints;
        };
        const Match& stale = analysis.match();
        const auto repaired = hintsAfterRepair(stale, analysis.recoverer->repair({}, {}), job);
        using Hints = std::map<std::uint64_t, std::optional<AllocationHint>>;
        QVERIFY(
            hintsBySize(stale,
                        [&](std::size_t index) { return attachedHint(stale, stale.allocations[index]); }) ==
            (Hints{{77, AllocationHint::None}, {400, AllocationHint::None}, {1000, AllocationHint::None}}));
        QVERIFY(hintsBySize(stale, [&](std::size_t index) { return repaired[index]; }) ==
                (Hints{{77, AllocationHint::Cold},
                       {400, AllocationHint::Ambiguous},
                       {1000, AllocationHint::Ambiguous}}));

        const auto fresh = std::make_shared<Match>(
            matchFiles({box.path("new.bc")}, box.path("new.prof"), {}, inputs.matchOptions));
        const FunctionId make = FunctionIndex(*fresh).find(guidOf("_Z4makei"));
        const auto countOfLine = [&](HeapMetric metric, const FrameFilter& filter = {}) {
            return lineHeat(*fresh, make, FilteredProfile(fresh, filter, metric).contextWeights())
                .begin()
                ->second.at(7)
                .count;
        };
        QCOMPARE(countOfLine(HeapMetric::Bytes), 1400U);
        QCOMPARE(countOfLine(HeapMetric::Allocations), 51U);
        QCOMPARE(countOfLine(HeapMetric::ColdBytes), 1000U);
        QCOMPARE(countOfLine(HeapMetric::ShortLived), 50U);
        QCOMPARE(countOfLine(HeapMetric::Bytes, {.focus = oneOf({"churn"})}), 400U);
    }

    /// Many of boost's contexts have equal figures. A mark in an unused field tells them apart for certain.
    void hintsAfterRepairAreThoseOfTheMovedContexts() {
        SKIP_WITHOUT_SHARED_DATA();
        const auto pathOf = [](const QString& relative) {
            return corpusPath("boost", relative).toStdString();
        };
        Inputs inputs = {{pathOf("new/ir")}, {pathOf("old/memprof.profdata")}, {pathOf("old/ir")}};
        inputs.matchOptions = {.coldLifetime = 0.02, .coldDensity = 5000};
        Job job;
        const Analysis analysis = must(analyze(inputs, {}, job)).front();
        const Match& match = analysis.match();
        const auto hints = hintsAfterRepair(match, analysis.recoverer->repair({}, {}), job);

        MemProfile marked = *match.profile->memory;
        for (MemRecord& record : marked.records)
            for (Allocation& allocation : record.allocations)
                allocation.info[MemField::DataTypeId] = contextIdOf(allocation.stack);
        const auto profile =
            std::make_shared<Profile>(Profile{.memory = std::make_shared<MemProfile>(marked)});
        const Analysis again =
            must(analyze(profile, match.kind, match.program, analysis.baseline, match.options, {}, {}, job));
        const Match after = matchProfile(std::make_shared<Profile>(again.recoverer->repair({}, {})),
                                         match.kind, match.program, match.options, job);
        std::map<std::uint64_t, AllocationHint> expected;
        for (const AllocationMatch& context : after.allocations)
            expected[context.info[MemField::DataTypeId]] = attachedHint(after, context);
        QCOMPARE(expected.size(), match.allocations.size());
        for (const auto& [context, hint] : llvm::zip(match.allocations, hints))
            QVERIFY2(hint == expected.at(context.id), std::to_string(context.id).c_str());
    }
};

QTEST_GUILESS_MAIN(FrameFilterTest)
#include "FrameFilterTest.moc"
