#include "core/match/memory/Contexts.h"
#include "tests/support/Matching.h"
#include "tests/support/Profiles.h"

#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

namespace {

const QByteArray source = R"(extern "C" void* malloc(unsigned long);
#define APART __attribute__((noinline))
char* volatile kept;
static inline char* wrapper(int size) { return new char[size]; }
APART char* make(int size) {
    return wrapper(size);
}
APART void idle() {
    kept = make(4000);
}
APART void busy() {
    kept = make(8);
    for (int i = 0; i < 9000; ++i)
        ((volatile char*)kept)[0] = 1;
}
APART void plain() {
    kept = (char*)malloc(300);
}
void (*volatile hook)() = busy;
int main() {
    idle();
    hook();
    plain();
}
)";

const AllocationMatch& contextOfSize(const Match& match, std::uint64_t bytes) {
    const auto found = std::ranges::find(match.allocations, bytes, [](const AllocationMatch& context) {
        return context.info[MemField::TotalSize];
    });
    if (found == match.allocations.end())
        qFatal("no context has that size");
    return *found;
}

} // namespace

class MemoryMatchTest : public QObject {
    Q_OBJECT

    Sandbox box;
    /// Under these, what `idle` allocates is cold.
    const MatchOptions anyLifetime = {.coldLifetime = 0};
    const QStringList anyLifetimeFlags = {"-memprof-ave-lifetime-cold-threshold=0"};

    Match matchEdited(const QByteArray& before, const QByteArray& after, const CodeOptions& options = {}) {
        box.write("edited.cpp", QByteArray(source).replace(before, after));
        box.compile("edited.cpp", "edited.bc");
        return matchFiles({box.path("edited.bc")}, box.path("a.profdata"), options);
    }

    void writeEdited(const std::function<void(MemRecord&)>& edit) {
        Profile profile = *readProfile(box.path("a.profdata"));
        MemProfile memory = *profile.memory;
        llvm::for_each(memory.records, edit);
        profile.memory = std::make_shared<MemProfile>(memory);
        writeProfile(profile, box.path("edited.profdata"));
    }

private Q_SLOTS:
    void initTestCase() {
        box.write("a.cpp", source);
        box.compile("a.cpp", "a.bc");
        box.trainMemProf({"a.cpp"}, "a.profdata");
        captureAtLoader(box, "a.cpp", "loader.ll", Stage::Instr);
    }

    void aStackIdIsLlvms() { QCOMPARE(contextIdOf(MemFrame{guidOf("_Z2mki"), 1, 10}), 8961680451254710173U); }

    void classesFollowTheThresholds() {
        const auto classOf = [](std::uint64_t lifetime, std::uint64_t density,
                                const MatchOptions& options = {}) {
            AllocationInfo info;
            info[MemField::AllocCount] = 2;
            info[MemField::TotalLifetime] = 2 * lifetime;
            info[MemField::TotalLifetimeAccessDensity] = 2 * density;
            return classify(info, options);
        };
        QCOMPARE(classOf(200'000, 4), AllocationHint::Cold);
        QCOMPARE(classOf(199'999, 4), AllocationHint::NotCold);
        QCOMPARE(classOf(200'000, 5), AllocationHint::NotCold);
        QCOMPARE(classOf(1, 100'001), AllocationHint::NotCold);
        QCOMPARE(classOf(1, 100'001, {.hotDensity = 1000}), AllocationHint::Hot);
    }

    void contextsCountOnceAndFindTheirSite() {
        const Match match = matchFiles({box.path("a.bc")}, box.path("a.profdata"), {}, anyLifetime);
        QCOMPARE(match.weights[State::Matched], 4008U);
        const AllocationMatch& idle = contextOfSize(match, 4000);
        QCOMPARE(idle.hint, AllocationHint::Cold);
        QCOMPARE(idle.frames.at(2).name.str(), "_Z4idlev");
        QCOMPARE(idle.frames.at(2).position.line, 9U);
        QCOMPARE(match[idle.function].name.str(), "_Z4makei");
        const SiteMatch& site = match[idle.function].sites.at(*idle.site);
        QCOMPARE(site.hint, AllocationHint::Ambiguous);
        QCOMPARE(site.weight, 4008U);
        QCOMPARE(matchFiles({}, box.path("a.profdata")).weights.total(), match.weights.total());
    }

    void mallocTakesNoHint() {
        const AllocationMatch context =
            contextOfSize(matchFiles({box.path("a.bc")}, box.path("a.profdata")), 300);
        QVERIFY(context.takesNoHint);
        VERIFY_CONTAINS(causeOf(context), "through malloc");
    }

    void hintsEqualTheLoaders() {
        VERIFY_AGREES_WITH_OPT(box, "loader.ll", "a.profdata");
        VERIFY_AGREES_WITH_OPT(box, "loader.ll", "a.profdata", anyLifetimeFlags);
        VERIFY_AGREES_WITH_OPT(box, "loader.ll", "a.profdata",
                               anyLifetimeFlags + QStringList("-memprof-matching-cold-threshold=90"));
        VERIFY_AGREES_WITH_OPT(box, "loader.ll", "a.profdata", {"-memprof-use-hot-hints"});
    }

    void anIndirectCallGetsItsCalleesWithSyntheticCounts() {
        writeEdited([](MemRecord& record) {
            for (MemCallSite& site : record.callSites)
                site.callees = {guidOf("_Z4busyv"), 77};
        });
        VERIFY_AGREES_WITH_OPT(box, "loader.ll", "edited.profdata");
        const Match match = matchFiles({box.path("a.bc")}, box.path("edited.profdata"));
        const SiteMatch call = sitesOf(functionNamed(match, "main"), SiteRole::IndirectCall).at(0);
        QVERIFY(call.synthetic);
        QCOMPARE(call.targets.at(0).name.str(), "_Z4busyv");
        QCOMPARE(call.targets.at(1).count, 1U);
    }

    void aProfileWithoutColumnsMatchesByLine() {
        writeEdited([](MemRecord& record) {
            const auto clear = [](MemStack& stack) {
                for (MemFrame& frame : stack)
                    frame.column = 0;
            };
            for (Allocation& allocation : record.allocations)
                clear(allocation.stack);
            for (MemCallSite& site : record.callSites)
                clear(site.stack);
        });
        VERIFY_AGREES_WITH_OPT(box, "loader.ll", "edited.profdata", anyLifetimeFlags);
        QCOMPARE(matchFiles({box.path("a.bc")}, box.path("edited.profdata")).weights[State::Matched], 4008U);
    }

    void aLostContextNamesTheFirstFrameThatFails() {
        Match match = matchEdited("    return wrapper", "\n    return wrapper");
        AllocationMatch context = contextOfSize(match, 4000);
        QCOMPARE(context.state, State::Stale);
        QCOMPARE(context.failingFrame, 1U);
        VERIFY_CONTAINS(causeOf(context), "make has no call at line offset 1, column 12");
        QCOMPARE(match.salvage.wouldSave, 4008U);

        match = matchEdited("make", "build");
        context = contextOfSize(match, 4000);
        QCOMPARE(context.state, State::Orphan);
        QCOMPARE(match[context.function].guid, guidOf("_Z4makei"));
    }

    void aMovedCallerLeavesTheContextMatched() {
        const Match match = matchEdited("    kept = make(4000)", "\n    kept = make(4000)");
        QCOMPARE(contextOfSize(match, 4000).state, State::Matched);
        QCOMPARE(contextOfSize(match, 4000).failingFrame, 2U);
        QCOMPARE(functionNamed(match, "_Z4idlev").state, State::Stale);
    }

    void undriftingMovesFramesAsInTheLoader() {
        const Match match = matchEdited("    return wrapper", "\n      return wrapper",
                                        {.llvmOptions = {"-memprof-salvage-stale-profile"}});
        QCOMPARE(match.salvage.saved, 4008U);
        QVERIFY(functionNamed(match, "_Z4makei").salvaged);
        captureAtLoader(box, "edited.cpp", "drifted.ll", Stage::Instr);
        VERIFY_AGREES_WITH_OPT(box, "drifted.ll", "a.profdata", anyLifetimeFlags);
        VERIFY_AGREES_WITH_OPT(box, "drifted.ll", "a.profdata",
                               anyLifetimeFlags + QStringList("-memprof-salvage-stale-profile"));
    }

    void mangledFunctionsNeedLinkageNames() {
        box.compile("a.cpp", "names.bc", {"-fno-debug-info-for-profiling"});
        const Match match = matchFiles({box.path("names.bc")}, box.path("a.profdata"));
        QCOMPARE(match.weights.used(), 0U);
        QCOMPARE(functionNamed(match, "_Z4idlev").mismatch, Mismatch::NoDebugInfo);
    }
};

QTEST_GUILESS_MAIN(MemoryMatchTest)
#include "MemoryMatchTest.moc"
