#include "core/match/sample/SampleCode.h"
#include "tests/support/Matching.h"

#include <QTest>

#include <random>

using namespace pgolens;
using namespace pgolens::test;

namespace {

const QByteArray source = R"(void first(void), second(void), third(void);
volatile int sink;
void leaf(int x) {
    sink = x;
    third();
}
void root(int x, void (*hook)(void)) {
    first();
    if (x > 3)
        leaf(x);
    sink = 1;
    hook();
    second();
}
)";

const QByteArray fresh = R"(root:1000:100
 1: 100 first:100
 2: 100
 4: 100
 5: 100 third:100
 6: 100 second:100
 3: leaf:80
  1: 40
  2: 40 third:40
)";

/// A chain of functions that call a few of each other, some only under a condition.
QByteArray randomSource(std::mt19937& random, int version) {
    // The functions depend on the seed; the version adds, drops and renames a little.
    std::mt19937 drift(version);
    QByteArray text = "void e0(void), e1(void), e2(void), e3(void);\nvolatile int sink;\n";
    QByteArrayList callees = {"e0()", "e1()", "e2()", "e3()", "hook()"};
    for (int function = 0; function < 6; ++function) {
        const QByteArray name = (version > 0 && drift() % 4 == 0 ? "g" : "f") + QByteArray::number(function);
        text += "void " + name + "(int x, void (*hook)(void)) {\n";
        for (int line = 0; line < 9; ++line) {
            const QByteArray statement =
                (random() % 2 == 0 ? "if (sink > x) " : "") + callees[random() % callees.size()] + ";\n";
            const unsigned change = version == 0 ? 99 : drift() % 25;
            text += change == 0   ? QByteArray()
                    : change == 1 ? "sink = 1;\n" + statement
                    : change == 2 ? "e0();\n" + statement
                                  : statement;
        }
        text += "}\n";
        callees << name + "(x, hook)" << name + "(x, hook)";
    }
    return text;
}

/// A text profile that fits `function` exactly, with some of its calls inlined.
QByteArray recordOf(const Program& program, const Function& function, std::mt19937& random, int depth) {
    const SampleProfile format = {.isProbeBased = program.stage() == Stage::Probes};
    const QByteArray indent(depth + 1, ' ');
    QByteArray text;
    std::optional<SampleLocation> last;
    for (const Place& place : placesOf(function, format)) {
        if (std::exchange(last, place.location) == place.location || place.kind == Place::Kind::Unsampled)
            continue;
        const QByteArray callee = QByteArray::fromStdString(place.callee.str());
        text += indent + QByteArray::number(place.location.offset) + "." +
                QByteArray::number(place.location.discriminator) + ": ";
        const QByteArray count = QByteArray::number(quint32(1 + random() % 500));
        if (depth < 2 && !program.named(place.callee).empty() && random() % 2 == 0)
            text += callee + ":" + count + "\n" +
                    recordOf(program, *program.named(place.callee).front(), random, depth + 1);
        else if (place.kind == Place::Kind::IndirectCall)
            text += count + (random() % 2 == 0 ? " e0:5\n" : " e0:5 e1:3\n");
        else
            text += count + (callee.isEmpty() ? "" : " " + callee + ":" + count) + "\n";
    }
    return format.isProbeBased
               ? text + indent + "!CFGChecksum: " + QByteArray::number(quint64(function.hash)) + "\n"
               : text;
}

} // namespace

class SampleMatchTest : public QObject {
    Q_OBJECT

    Sandbox box;

    Match matchText(const QByteArray& profile, const QString& code = "a.bc",
                    const CodeOptions& options = {}) {
        return matchFiles({box.path(code)}, box.write("test.prof", profile), options);
    }

    /// A profile of the right kind for all functions of `ir`.
    QByteArray fittingProfile(const QString& ir, Stage stage, std::mt19937& random) {
        const Match any =
            matchText(stage == Stage::Probes ? "any:1:1\n 1: 1\n !CFGChecksum: 1\n" : "any:1:1\n 1: 1\n", ir,
                      {.asIs = true});
        QByteArray profile;
        for (const FunctionRef& function : any.program->functions())
            profile += QByteArray::fromStdString(function->name.str()) + ":9000:10\n" +
                       recordOf(*any.program, *function, random, 0);
        return profile;
    }

private Q_SLOTS:
    void initTestCase() {
        box.write("a.c", source);
        box.compile("a.c", "a.bc");
        box.write("moved.c", QByteArray(source).replace("    first();", "\n\n    first();"));
        box.compile("moved.c", "moved.bc");
    }

    void eachSampleBelongsToTheFunctionWhoseBodyItIs() {
        const Match match = matchText(fresh);
        QCOMPARE(match.weights.total(), 580U);
        QCOMPARE(match.weights[State::Matched], 580U);
        QCOMPARE(functionNamed(match, "leaf").weights.total(), 80U);

        const FunctionMatch& root = functionNamed(match, "root");
        QCOMPARE(root.entryCount, 100U);
        QCOMPARE(root.blockCounts, (std::vector<std::uint64_t>{100, 40, 100}));
        const SiteMatch inlined = sitesOf(root, SiteRole::Call).at(1);
        QVERIFY(inlined.inlined);
        QCOMPARE(inlined.position.line, 10U);
        QCOMPARE(inlined.count, 40U);
        QCOMPARE(inlined.weight, 80U);
    }

    void anIndirectCallMatchesASingleTargetThoughLlvmCountsAMismatch() {
        const Match match = matchText(fresh);
        QCOMPARE(sitesOf(functionNamed(match, "root"), SiteRole::IndirectCall).at(0).state, State::Matched);
        QCOMPARE(match.llvmStats.front(),
                 (std::pair<std::string, std::uint64_t>("NumMismatchedCallsites", 1)));
    }

    void movedLinesLoseTheirSamplesAndTheirInlinees() {
        const Match match = matchText(fresh, "moved.bc");
        const FunctionMatch& root = functionNamed(match, "root");
        // Only offset 4, now the condition's line, still has an instruction and wants no call.
        QCOMPARE(root.weights[State::Matched], 100U);
        QCOMPARE(root.mismatch, Mismatch::Locations);
        VERIFY_CONTAINS(causeOf(root), "4 call sites do not fit");
        VERIFY_CONTAINS(causeOf(root.sites.at(1)), "calls first at this place");
        QVERIFY(root.sites.at(0).salvageable);

        const FunctionMatch& leaf = functionNamed(match, "leaf");
        QCOMPARE(leaf.weights[State::Stale], 80U);
        VERIFY_CONTAINS(causeOf(leaf), "call sites that do not fit, as in root");

        // Salvage moves the four calls, and with them the inlinee.
        QCOMPARE(match.salvage.wouldSave, 380U);
        const Match salvaged = matchText(fresh, "moved.bc", {.llvmOptions = {"-salvage-stale-profile"}});
        QCOMPARE(salvaged.weights[State::Matched], 480U);
        QCOMPARE(salvaged.salvage.saved, 380U);
        QVERIFY(functionNamed(salvaged, "root").sites.at(0).salvaged);
    }

    void samplesThatNoBuildCanPlaceAreNoDrift() {
        // The prologue, line 0, and an instance inlined at line 0.
        const Match match =
            matchText("root:9:1\n 0: 2\n 4: 100\n 65529: 3\n 65529: leaf:7\n  1: 7\n  30: 1\n");
        QCOMPARE(functionNamed(match, "root").state, State::Matched);
        QCOMPARE(match.weights[State::Matched], 112U);
        QStringList unread;
        for (const auto& [cause, state, count] : match.unreadSamples)
            unread << QString("%1 %2 %3").arg(count).arg(stateName(state).data(), cause.str().c_str());
        QCOMPARE(unread, (QStringList{"7 matched in copies inlined at calls without a line",
                                      "3 matched in machine code without a line",
                                      "2 matched in the prologue, which has no IR",
                                      "1 stale at lines that hold no code"}));
    }

    void lineZeroIsKnownFarDownALongFile() {
        // From line 60,007, line 0 has the offset 5,529.
        box.compile(box.write("long.c", "#line 60001\n" + source), "long.bc");
        const Match match = matchText("root:9:1\n 4: 100\n 40: 1\n 5529: 20\n 5600: 300\n", "long.bc");
        QCOMPARE(match.weights[State::Matched], 420U);
        QCOMPARE(match.weights[State::Stale], 1U);
    }

    void aContextIsUsedEvenIfItsCallerMoved() {
        const Match match =
            matchText("[root]:100:10\n 4: 100\n[root:3 @ leaf]:40:40\n 1: 40\n[gone:1 @ leaf]:7:7\n 1: 7\n",
                      "moved.bc");
        QCOMPARE(functionNamed(match, "leaf").weights[State::Matched], 47U);
        const SiteMatch call = functionNamed(match, "root").sites.at(0);
        QCOMPARE(call.targets.at(0).name.str(), "leaf");
        QCOMPARE(call.targets.at(0).count, 40U);
        QCOMPARE(call.state, State::Stale);
    }

    void md5NamesAreFoundInTheCode() {
        box.write("named.prof", fresh);
        box.must({"llvm-profdata-22", "merge", "--sample", "--extbinary", "--use-md5", "named.prof", "-o",
                  "md5.prof"});
        const Match match = matchFiles({box.path("a.bc")}, box.path("md5.prof"));
        QCOMPARE(match.weights[State::Matched], 580U);
        QCOMPARE(functionNamed(match, "root").sites.at(0).targets.at(0).name.str(), "first");
        QVERIFY(matchFiles({}, box.path("md5.prof")).functions.front()->name.empty());
    }

    void flowSensitiveDiscriminatorsLoseTheBitsOfMachinePasses() {
        box.write("fs.txt", "root:30:1\n 4: 10\n 4.256: 20\n");
        box.must({"llvm-profdata-22", "merge", "--sample", "--extbinary", "--profile-isfs", "fs.txt", "-o",
                  "fs.prof"});
        QCOMPARE(matchFiles({box.path("a.bc")}, box.path("fs.prof")).weights[State::Matched], 30U);
        QCOMPARE(matchFiles({box.path("a.bc")}, box.path("fs.txt")).weights[State::Matched], 10U);
    }

    void namesLoseTheirSuffixesByPolicy() {
        const auto canonical = [](const char* symbol, SuffixPolicy policy, bool hasUniqueSuffixes = false) {
            return canonicalName(Name(symbol), policy, {.hasUniqueSuffixes = hasUniqueSuffixes}).str();
        };
        QCOMPARE(canonical("f.cold.1", SuffixPolicy::All), "f");
        QCOMPARE(canonical("f.cold.1", SuffixPolicy::Selected), "f.cold.1");
        QCOMPARE(canonical("f.__uniq.1.part.2.llvm.3", SuffixPolicy::Selected), "f");
        QCOMPARE(canonical("f.__uniq.1.llvm.3", SuffixPolicy::Selected, true), "f.__uniq.1");
        QCOMPARE(canonical("f.llvm.3.part.2", SuffixPolicy::Selected), "f.llvm.3");
        QCOMPARE(canonical("f.llvm.3", SuffixPolicy::None), "f.llvm.3");
    }

    void aFunctionThatIsOnlyInlinedStillExists() {
        box.write("inlined.c", QByteArray(source).replace("void leaf", "static void leaf"));
        captureAtLoader(box, "inlined.c", "inlined.ll", Stage::Instr);
        box.must({"opt-22", "-passes=forceattrs", "-force-attribute=use-sample-profile=", "inlined.ll", "-o",
                  "inlined.bc"});
        const FunctionMatch leaf = functionNamed(
            matchText("leaf:80:1\n 1: 40\n 2: 30 third:30\n 9: 5\n", "inlined.bc", {.asIs = true}), "leaf");
        QVERIFY(!leaf.code);
        QCOMPARE(leaf.weights[State::Matched], 70U);
        QCOMPARE(leaf.weights[State::Stale], 5U);
    }

    void codeWithoutLineTablesTakesNothing() {
        box.compile("a.c", "bare.bc", {"-g0"});
        const Match match = matchText(fresh, "bare.bc");
        QCOMPARE(match.weights[State::Stale], 580U);
        QCOMPARE(functionNamed(match, "root").mismatch, Mismatch::NoDebugInfo);
    }

    void aRemappingFileFindsRenamedFunctionsAndCallees() {
        box.write("new.cpp", "namespace after { void callee();\nvoid run() {\n callee();\n} }");
        box.compile("new.cpp", "new.bc");
        const Match match = matchFiles(
            {box.path("new.bc")},
            box.write("old.prof", "_ZN6before3runEv:9:9\n 1: 9 _ZN6before6calleeEv:9\n"), {},
            {.remapping = must(Remapping::read(box.write("map", "name 6before 5after\n").toStdString()))});
        QCOMPARE(match.weights[State::Matched], 9U);
        QCOMPARE(match.functions.size(), 1U);
    }

    void aWrongChecksumIsSalvagedUnlessThatIsOff() {
        std::mt19937 random(1);
        captureAtLoader(box, "a.c", "probes.ll", Stage::Probes);
        const QByteArray profile = fittingProfile("probes.ll", Stage::Probes, random);
        QCOMPARE(matchText(profile).weights.lost(), 0U);

        box.write("grown.c",
                  QByteArray(source).replace("    second();", "    second();\n    if (sink) first();"));
        box.compile("grown.c", "grown.bc");
        FunctionMatch root = functionNamed(matchText(profile, "grown.bc"), "root");
        QCOMPARE(root.mismatch, Mismatch::Hash);
        QVERIFY(root.salvaged);
        QCOMPARE(root.weights.lost(), 0U);
        root = functionNamed(
            matchText(profile, "grown.bc", {.llvmOptions = {"-salvage-stale-profile=false"}}), "root");
        QCOMPARE(root.state, State::Stale);
        QCOMPARE(root.weights.used(), 0U);
    }

    void figuresEqualLlvmsOnRandomEdits_data() {
        QTest::addColumn<int>("seed");
        for (int seed = 1; seed <= 6; ++seed)
            QTest::addRow("%d", seed) << seed;
    }
    void figuresEqualLlvmsOnRandomEdits() {
        QFETCH(int, seed);
        const Stage stage = seed % 2 == 0 ? Stage::Lines : Stage::Probes;
        for (const int version : {0, seed}) {
            std::mt19937 random(seed);
            box.write("random.c", randomSource(random, version));
            captureAtLoader(box, "random.c", version == 0 ? "old.ll" : "new.ll", stage);
        }
        std::mt19937 random(seed);
        const QByteArray profile = fittingProfile("old.ll", stage, random);
        QCOMPARE(matchText(profile, "old.ll", {.asIs = true}).weights.lost(), 0U);
        QCOMPARE(matchText(profile, "new.ll", {.asIs = true}).weights.total(),
                 matchFiles({}, box.path("test.prof")).weights.total());

        box.must({"llvm-profdata-22", "merge", "--sample", "--extbinary",
                  seed > 4 ? "--use-md5" : "--use-md5=false", "test.prof", "-o", "binary.prof"});
        const QStringList salvage = {"-salvage-stale-profile", "-salvage-unused-profile"};
        VERIFY_AGREES_WITH_OPT(box, "new.ll", "test.prof");
        VERIFY_AGREES_WITH_OPT(box, "new.ll", "test.prof",
                               stage == Stage::Lines ? salvage : QStringList{"-salvage-stale-profile=false"});
        VERIFY_AGREES_WITH_OPT(box, "new.ll", "binary.prof", salvage);
    }
};

QTEST_GUILESS_MAIN(SampleMatchTest)
#include "SampleMatchTest.moc"
