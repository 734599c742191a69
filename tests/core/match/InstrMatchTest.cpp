#include "core/match/Promotion.h"
#include "core/match/ValueTargets.h"
#include "core/match/instr/FlowCounts.h"
#include "tests/support/Matching.h"
#include "tests/support/Profiles.h"

#include <llvm/ADT/IntEqClasses.h>

#include <QTest>

#include <random>

using namespace pgolens;
using namespace pgolens::test;

namespace {

const QByteArray source = R"(
#define APART __attribute__((noinline))
void* memcpy(void*, const void*, unsigned long);
volatile int sink;
char from[600], to[600];
static APART void common(void) { sink = 1; }
APART void rare(void) { sink = 2; }
void (*volatile handlers[])(void) = {common, rare};
APART int pick(int x) { return x % 4 == 0 ? x : 7; }
APART void work(int x) {
    handlers[x % 10 == 0]();
    memcpy(to, from, x % 5 == 0 ? x % 3 + 10 : 8);
    switch (x % 6) {
    case 0: sink = 3; break;
    case 1: case 4: common(); break;
    case 2: return;
    }
    for (int i = 0; i < x % 3; ++i)
        sink = pick(x + i);
}
int main(void) {
    for (int x = 0; x < 3000; ++x)
        work(x);
}
)";

/// A connected graph of blocks, with counters on the edges outside a random spanning tree.
Function randomFunction(std::mt19937& random) {
    Function function;
    function.blocks.resize(2 + random() % 30);
    function.edges.push_back({{}, BlockId(0)});
    for (std::size_t block = 0; block + 1 < function.blocks.size(); ++block) {
        function.edges.push_back({BlockId(block), BlockId(block + 1)});
        while (random() % 2 == 0)
            function.edges.push_back({BlockId(block), BlockId(1 + random() % (function.blocks.size() - 1))});
    }
    function.edges.push_back({BlockId(function.blocks.size() - 1), {}});

    std::vector<std::size_t> order(function.edges.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, random);
    llvm::IntEqClasses joined(function.blocks.size() + 1);
    const auto nodeOf = [&](BlockId block) { return joined.findLeader(block ? block.index() + 1 : 0); };
    for (const std::size_t index : order) {
        const Edge& edge = function.edges[index];
        if (nodeOf(edge.from) == nodeOf(edge.to))
            function.counterPlans[0].counted.emplace_back(index);
        joined.join(nodeOf(edge.from), nodeOf(edge.to));
    }
    return function;
}

/// Runs through the function a few times, and counts the edges.
std::vector<std::uint64_t> randomRuns(const Function& function, std::mt19937& random) {
    std::vector<std::uint64_t> counts(function.edges.size());
    for (BlockId at; counts.back() < 5;) {
        const auto [first, last] =
            at ? std::ranges::equal_range(function.edges.begin() + 1, function.edges.end(), at, {},
                                          &Edge::from)
               : std::ranges::subrange(function.edges.begin(), function.edges.begin() + 1);
        const auto edge = random() % 4 == 0 ? first + random() % (last - first) : first;
        ++counts[edge - function.edges.begin()];
        at = edge->to;
    }
    return counts;
}

std::vector<Promotion> promotionsOf(const Match& match, const FunctionMatch& function, const SiteMatch& site,
                                    std::uint64_t hotCount) {
    std::vector<Promotion> promotions;
    for (const TargetVerdict& verdict : PromotionRules(match, {.hot = hotCount}).judge(function, site))
        promotions.push_back(verdict.promotion);
    return promotions;
}

} // namespace

class InstrMatchTest : public QObject {
    Q_OBJECT

    Sandbox box;

    /// The trained profile with one record changed, held against the trained code.
    Match matchEdited(llvm::StringRef key, const std::function<void(InstrRecord&)>& edit) {
        Profile profile = *readProfile(box.path("a.profdata"));
        InstrProfile instr = *profile.instr;
        std::vector<InstrRecord> records;
        for (std::size_t index = 0; index < instr.records->size(); ++index)
            if (records.emplace_back(instr.records->record(index)).key.text() == key)
                edit(records.back());
        instr.records = makeInstrRecords(records);
        profile.instr = std::make_shared<InstrProfile>(instr);
        writeProfile(profile, box.path("edited.profdata"));
        return matchFiles({box.path("a.bc")}, box.path("edited.profdata"));
    }

private Q_SLOTS:
    void initTestCase() {
        box.write("a.c", source);
        box.compile("a.c", "a.bc");
        box.train({"a.c"}, "a.profdata");
        captureAtLoader(box, "a.c", "loader.ll", Stage::Instr);
    }

    void countersGiveBackEveryEdge() {
        std::mt19937 random(1);
        for (int round = 0; round < 200; ++round) {
            const Function function = randomFunction(random);
            const std::vector<std::uint64_t> edges = randomRuns(function, random);
            std::vector<std::uint64_t> counters;
            for (const EdgeId edge : function.counterPlans[0].counted)
                counters.push_back(edges[edge.index()]);
            const FlowCounts counts = spreadCounters(function, {}, counters);
            QCOMPARE(counts.edges, edges);
            QCOMPARE(counts.entry, 5U);
        }
    }

    void aFreshProfileMatchesWithItsTargets() {
        const Match match = matchFiles({box.path("a.bc")}, box.path("a.profdata"));
        QVERIFY(match.weights.total() > 0);
        QCOMPARE(match.weights[State::Matched], match.weights.total());
        const FunctionMatch& work = functionNamed(match, "work");
        QCOMPARE(work.entryCount, 3000U);

        const SiteMatch call = sitesOf(work, SiteRole::IndirectCall).at(0);
        QCOMPARE(call.position.line, 11U);
        QCOMPARE(call.targets.at(0).name.str(), "a.c;common");
        QCOMPARE(call.targets.at(0).count, 2700U);
        QCOMPARE(call.targets.at(1).name.str(), "rare");
        QCOMPARE(promotionsOf(match, work, call, 3000), std::vector(2, Promotion::Yes));
        QCOMPARE(promotionsOf(match, work, call, 3001), std::vector(2, Promotion::No));

        const SiteMatch copy = sitesOf(work, SiteRole::MemOp).at(0);
        QCOMPARE(describeSizes(copy.targets.at(0).value), "8");
        QCOMPARE(describeSizes(copy.targets.at(1).value), "9–15");
        QCOMPARE(promotionsOf(match, work, copy, 0), (std::vector{Promotion::Yes, Promotion::No}));

        const SiteMatch direct = sitesOf(work, SiteRole::Call).at(0);
        QCOMPARE(direct.targets.at(0).value, functionNamed(match, "a.c;common").guid);
        QCOMPARE(direct.count, 1000U);
    }

    void targetsPastTheLimitAreCutOff() {
        SiteMatch site = {.role = SiteRole::IndirectCall};
        for (const std::uint64_t count : {60, 11, 10, 10, 9})
            site.targets.push_back({Name("target"), site.targets.size() + 1, count});
        Match match;
        match.profile = std::make_shared<Profile>(Profile{.instr = std::make_shared<InstrProfile>()});
        using enum Promotion;
        // The second has less than 30% of the 40 calls that remain.
        QCOMPARE(promotionsOf(match, {}, site, 1), (std::vector{Yes, No, No, CutOff, CutOff}));
        QCOMPARE(sizeRangeOf(257), (SizeRange{257, 511}));
        QCOMPARE(sizeRangeOf(512), (SizeRange{512, 512}));
        QCOMPARE(describeSizes(513), "513 and more");
    }

    void countsEqualTheLoaders_data() {
        QTest::addColumn<QStringList>("flags");
        QTest::newRow("default") << QStringList();
        QTest::newRow("entry first") << QStringList{"-mllvm", "-pgo-instrument-entry"};
        QTest::newRow("loop entries") << QStringList{"-mllvm", "-pgo-instrument-loop-entries"};
        QTest::newRow("block coverage") << QStringList{"-mllvm", "-pgo-block-coverage"};
    }
    void countsEqualTheLoaders() {
        QFETCH(QStringList, flags);
        box.train({"a.c"}, "flags.profdata", flags);
        VERIFY_AGREES_WITH_OPT(box, "loader.ll", "flags.profdata");
        QCOMPARE(
            matchFiles({box.path("loader.ll")}, box.path("flags.profdata"), {.asIs = true}).weights.lost(),
            0U);
    }

    void inconsistentCountersSpreadAsInTheLoader() {
        std::mt19937 random(2);
        for (int round = 0; round < 4; ++round) {
            matchEdited("work", [&](InstrRecord& record) {
                for (std::uint64_t& counter : record.counters)
                    counter = random() % 3 == 0 ? 0 : std::uint64_t(random() % 1000) << (round * 10);
            });
            VERIFY_AGREES_WITH_OPT(box, "loader.ll", "edited.profdata");
        }
    }

    void eachMisfitHasItsCause() {
        const auto workAfter = [this](const std::function<void(InstrRecord&)>& edit) {
            return functionNamed(matchEdited("work", edit), "work");
        };
        FunctionMatch work = workAfter([](InstrRecord& record) { ++record.hash; });
        QCOMPARE(work.mismatch, Mismatch::Hash);
        QCOMPARE(work.weights[State::Stale], work.weights.total());
        QCOMPARE(sitesOf(work, SiteRole::IndirectCall).back().targets.size(), 2U);

        work = workAfter([](InstrRecord& record) { record.counters.push_back(1); });
        QCOMPARE(work.mismatch, Mismatch::CounterCount);
        QCOMPARE(work.state, State::Stale);

        work = workAfter([](InstrRecord& record) { record.valueSites[0].emplace_back(); });
        QCOMPARE(work.mismatch, Mismatch::ValueSiteCount);
        QCOMPARE(work.weights.lost(), 0U);
        QCOMPARE(sitesOf(work, SiteRole::IndirectCall).front().state, State::Stale);
        QCOMPARE(sitesOf(work, SiteRole::MemOp).front().state, State::Matched);
        VERIFY_CONTAINS(causeOf(work), "the record has 2 indirect calls and the code has 1");
        VERIFY_AGREES_WITH_OPT(box, "loader.ll", "edited.profdata");

        work = workAfter([](InstrRecord& record) { record.counters.front() = UINT64_MAX; });
        QCOMPARE(work.state, State::Matched);
        QCOMPARE(work.weights.total(), 0U);
        VERIFY_CONTAINS(causeOf(work), "marks it as hot");
    }

    void aLocalKeyMayHaveTheOlderSpelling() {
        const Match match =
            matchEdited("a.c;common", [](InstrRecord& record) { record.key = Name("a.c:common"); });
        QCOMPARE(functionNamed(match, "a.c:common").state, State::Matched);
    }

    void orphansSayWhatTheCodeStillShows() {
        box.write("b.c", "void elsewhere(void);\n"
                         "static int tiny(int x) { return x + 1; }\n"
                         "int user(int x) { elsewhere(); return tiny(x); }\n");
        box.compile("b.c", "b.bc");
        QByteArray profile = ":ir\n";
        for (const char* key : {"elsewhere", "b.c;tiny", "other.c;local", "gone"})
            profile += QByteArray(key) + "\n1\n1\n10\n\n";
        const Match match = matchFiles({box.path("b.bc")}, box.write("b.proftext", profile));
        QCOMPARE(match.weights[State::Orphan], 40U);
        QCOMPARE(functionNamed(match, "elsewhere").absence, Absence::NotGiven);
        QCOMPARE(functionNamed(match, "b.c;tiny").absence, Absence::OnlyInlined);
        VERIFY_CONTAINS(causeOf(functionNamed(match, "other.c;local")),
                        "other.c, which is not among the given units");
        QCOMPARE(functionNamed(match, "gone").absence, Absence::None);
        QCOMPARE(functionNamed(match, "user").state, State::Unprofiled);
    }

    void anInlineFunctionCountsOnceByTheCopyThatFits() {
        const QByteArray shared = "extern volatile int sink;\n"
                                  "inline __attribute__((noinline)) void shared(int x) { sink = x; EXTRA }\n";
        box.write("one.cpp", "#define EXTRA\n" + shared + "volatile int sink; int main() { shared(sink); }");
        box.write("two.cpp",
                  "#define EXTRA if (x > 3) sink = 0;\n" + shared + "void two(int x) { shared(x); }");
        box.train({"one.cpp"}, "one.profdata");
        box.compile("one.cpp", "z.bc");
        box.compile("two.cpp", "y.bc");
        const Match match = matchFiles({box.path("y.bc"), box.path("z.bc")}, box.path("one.profdata"));
        const FunctionMatch& function = functionNamed(match, "_Z6sharedi");
        QCOMPARE(match.weights[State::Matched], 2U);
        QCOMPARE(match.weights.total(), 2U);
        QCOMPARE(function.code.unit->name.str(), "one.cpp");
        VERIFY_CONTAINS(causeOf(function), "1 of its 2 copies, as in two.cpp");

        const Match alone = matchFiles({box.path("y.bc")}, box.path("one.profdata"));
        VERIFY_CONTAINS(causeOf(functionNamed(alone, "_Z6sharedi")), "no warning for an inline function");
    }

    void aRemappingFileFindsRenamedFunctions() {
        const QByteArray body =
            " { volatile int sink; __attribute__((noinline)) void run() { sink = 1; } }\n";
        box.write("old.cpp", "namespace before" + body + "int main() { before::run(); }");
        box.write("new.cpp", "namespace after" + body);
        box.train({"old.cpp"}, "old.profdata");
        box.compile("new.cpp", "new.bc");
        const auto stateUnder = [&](const MatchOptions& options) {
            return functionNamed(matchFiles({box.path("new.bc")}, box.path("old.profdata"), {}, options),
                                 "_ZN6before3runEv")
                .state;
        };
        QCOMPARE(stateUnder({}), State::Orphan);
        QCOMPARE(stateUnder({.remapping = must(
                                 Remapping::read(box.write("map", "name 6before 5after\n").toStdString()))}),
                 State::Matched);
    }

    void aProfileByItselfCanBeCutToItsHeaviest() {
        const Match whole = matchFiles({}, box.path("a.profdata"));
        const Match cut = matchFiles({}, box.path("a.profdata"), {}, {.heaviest = 1});
        QCOMPARE(whole.weights[State::Unknown], whole.weights.total());
        QCOMPARE(cut.weights, whole.weights);
        QCOMPARE(cut.functions.size(), 1U);
        QCOMPARE(sitesOf(functionNamed(cut, "work"), SiteRole::IndirectCall).at(0).targets.at(1).name.str(),
                 "rare");
    }
};

QTEST_GUILESS_MAIN(InstrMatchTest)
#include "InstrMatchTest.moc"
