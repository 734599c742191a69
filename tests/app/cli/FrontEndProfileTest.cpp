#include "core/match/instr/FlowCounts.h"
#include "tests/support/Code.h"
#include "tests/support/IrText.h"
#include "tests/support/Matching.h"

#include <QFile>
#include <QJsonDocument>
#include <QRandomGenerator>
#include <QStandardPaths>
#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

namespace {

/// Random C++ whose statements each call a function of their own, so that the callee's entry count is the
/// truth about the call's block.
class MarkedProgram {
public:
    explicit MarkedProgram(quint32 seed) : random_(seed) {
        QByteArray functions;
        QByteArray calls;
        for (int index = 0; index < 25; ++index) {
            functions += "void f" + QByteArray::number(index) + "() " + block(3, false) + "\n";
            calls += "f" + QByteArray::number(index) + "();";
        }
        text = "volatile int sink; unsigned state = 1;\n"
               "int roll(int n) { state = state * 1103515245 + 12345; return (state >> 16) % n; }\n"
               "struct Guard { ~Guard() { sink = 1; } };\n";
        for (int index = 0; index < marks; ++index)
            text += "extern \"C\" void mark" + QByteArray::number(index) + "() {}\n";
        text += functions + "int main() { for (int i = 0; i < 200; ++i) {" + calls + "} }\n";
    }

    QByteArray text;
    int marks = 0;

private:
    QByteArray mark() { return "mark" + QByteArray::number(marks++) + "();"; }

    QByteArray condition() {
        constexpr std::array forms = {"roll(2)", "roll(3) && roll(2)", "!roll(4) || !roll(3)",
                                      "(roll(2) ? 3 : 5) > roll(6)"};
        return forms[random_.bounded(4)];
    }

    QByteArray block(int depth, bool isInLoop) {
        constexpr std::array locals = {"", "int local = roll(9); sink = local;", "Guard guard;"};
        QByteArray body = QByteArray("{") + locals[random_.bounded(3)] + mark();
        for (int count = depth == 0 ? 0 : 1 + random_.bounded(2); count > 0; --count) {
            body += statement(depth - 1, isInLoop);
            body += mark();
        }
        return body + "}\n";
    }

    QByteArray statement(int depth, bool isInLoop) {
        const auto fill = [&](QByteArray form, bool isLoop) {
            form.replace("@C", condition());
            for (qsizetype at; (at = form.indexOf("@B")) >= 0;)
                form.replace(at, 2, block(depth, isLoop));
            return form;
        };
        switch (random_.bounded(8)) {
        case 0:
            return fill("if (@C) @B else @B", isInLoop);
        case 1:
            return fill("for (int i = roll(4); i > 0; --i) @B", true);
        case 2:
            return fill("while (roll(3)) @B", true);
        case 3:
            return fill("do @B while (!roll(3));", true);
        case 4:
            return fill("switch (roll(5)) { case 0: case 1: @B case 2: @B break; case 3: break; }", isInLoop);
        case 5:
            return "if (!roll(5)) return;";
        default:
            return isInLoop ? "if (!roll(4)) break; if (!roll(3)) continue;" : fill("if (@C) @B", false);
        }
    }

    QRandomGenerator random_;
};

} // namespace

class FrontEndProfileTest : public QObject {
    Q_OBJECT
    Sandbox box_;

    void train(const QStringList& arguments, const QString& profile, const QString& version = "22") const {
        const QString driver = arguments.last().endsWith(".cpp") ? "clang++-" : "clang-";
        box_.must(QStringList{driver + version, "-O2", "-fprofile-instr-generate", "-o", "program"} +
                  arguments);
        box_.must({box_.path("program")}, {"LLVM_PROFILE_FILE=run.profraw"});
        box_.must({"llvm-profdata-" + version, "merge", "run.profraw", "-o", profile});
    }

    /// Compiles the edited program to the front end's IR.
    Run use(const QString& profile, const QString& version = "22") const {
        return box_.must({"clang-" + version, "-O2", "-DEDITED", "-fprofile-instr-use=" + profile, "-S",
                          "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", "-", "a.c"});
    }

    QStringList weightsWith(const QString& profile, const QString& version = "22") const {
        const Run run = use(profile, version);
        return IrText(run.out).profiles("classify") + IrText(run.out).profiles("interpret") << run.err;
    }

private Q_SLOTS:
    void initTestCase() {
        box_.write("a.c", branchyProgram());
        writeDatabase(box_, "old.json", {{"clang-22", "-O2", "-c", "a.c"}});
        writeDatabase(box_, "new.json", {{"clang-22", "-O2", "-DEDITED", "-c", "a.c"}});
        train({"a.c"}, "old.prof");
        train({"-DEDITED", "a.c"}, "new.prof");
    }

    void aFreshProfileMatches_data() {
        QTest::addColumn<QStringList>("flags");
        QTest::newRow("plain") << QStringList();
        QTest::newRow("-O0") << QStringList{"-O0"};
        QTest::newRow("MC/DC") << QStringList{"-fcoverage-mapping", "-fcoverage-mcdc"};
        QTest::newRow("single bytes")
            << QStringList{"-fcoverage-mapping", "-mllvm", "-enable-single-byte-coverage"};
        QTest::newRow("values") << QStringList{"-mllvm", "-enable-value-profiling"};
    }

    void aFreshProfileMatches() {
        QFETCH(QStringList, flags);
        train(flags + QStringList("a.c"), "fresh.prof");
        writeDatabase(box_, "fresh.json",
                      {QStringList{"clang-22", "-O2", "-fprofile-instr-generate", "-c"} + flags << "a.c"});
        const QJsonObject report =
            box_.pgolens({"report", "fresh.json", "-p", "fresh.prof", "--format", "json"}).json();
        QCOMPARE(report["kind"].toString(), "instr");
        QVERIFY(!QJsonDocument(report).toJson().contains("unresolved-targets"));
        QCOMPARE(report["summary"].toString(), "The profile fits the code: the compiler uses all of it.");
    }

    void everyBlockGetsTheCountThatItRan() {
        const MarkedProgram program(7);
        box_.write("marked.cpp", program.text);
        train({"-O0", "marked.cpp"}, "marked.prof");
        writeDatabase(box_, "marked.json", {{"clang++-22", "-O2", "-c", "marked.cpp"}});
        const Match match = matchFiles({box_.path("marked.json")}, box_.path("marked.prof"));
        QCOMPARE(match.weights.lost(), 0U);
        const InstrProfile& profile = *match.profile->instr;
        int checked = 0;
        for (const auto& function : match.functions) {
            for (const SiteMatch& site : function->sites) {
                const llvm::StringRef callee = site.targets.empty() ? "" : site.targets.front().name.text();
                if (!callee.starts_with("mark"))
                    continue;
                QVERIFY2(site.count ==
                             profile.records->record(profile.records->find(callee).front()).counters.front(),
                         callee.data());
                ++checked;
            }
            const FlowCounts counts = {function->blockCounts, function->edgeCounts, function->selectCounts};
            QCOMPARE(gatherCounters(*function->code, profile, counts),
                     profile.records->record(*function->record).counters);
        }
        QCOMPARE(checked, program.marks);
    }

    void clangMismatchesAsManyFunctions() {
        const Match match = matchFiles({box_.path("new.json")}, box_.path("old.prof"));
        QCOMPARE(functionNamed(match, "a.c:classify").state, State::Stale);
        const auto stale = llvm::count_if(
            match.functions, [](const auto& function) { return function->state == State::Stale; });
        VERIFY_CONTAINS(use("old.prof").err,
                        QString("of %1 functions, %2 ha").arg(match.functions.size()).arg(stale));
    }

    void repairGivesTheWeightsOfAFreshProfile_data() {
        QTest::addColumn<QStringList>("options");
        QTest::newRow("profile") << QStringList{"-p", "old.prof"};
        QTest::newRow("kind") << QStringList{"--kind", "instr"};
    }

    void repairGivesTheWeightsOfAFreshProfile() {
        QFETCH(QStringList, options);
        QCOMPARE(box_.pgolens(QStringList{"snapshot", "old.json", "-o", "old.pgosnap"} + options).err, "");
        QCOMPARE(
            box_.pgolens({"repair", "new.json", "-p", "old.prof", "--baseline", "old.pgosnap", "-o", "out"})
                .status,
            0);
        const QStringList fresh = weightsWith("new.prof");
        QVERIFY(fresh.size() > 8);
        QCOMPARE(weightsWith("out"), fresh);
    }

    void anOlderCompilersProfileServesItAndANewerOne() {
        if (QStandardPaths::findExecutable("clang-19").isEmpty())
            QSKIP("clang-19 is not installed");
        train({"a.c"}, "old19.prof", "19");
        train({"-DEDITED", "a.c"}, "new19.prof", "19");
        QCOMPARE(use("new19.prof").err, "");
        QCOMPARE(matchedShare(box_, {"new.json", "-p", "new19.prof"}), 1);
        QCOMPARE(box_.pgolens({"merge", "new19.prof", "-o", "out"}).status, 0);
        QCOMPARE(weightsWith("out"), weightsWith("new.prof"));

        const QStringList repair = {"repair",     "new.json", "-p", "old19.prof",
                                    "--baseline", "old.json", "-o", "out"};
        QCOMPARE(box_.pgolens(repair).status, 0);
        QCOMPARE(weightsWith("out"), weightsWith("new.prof"));
        QCOMPARE(box_.pgolens(repair + QStringList{"--profile-version", "12"}).status, 2);
        QCOMPARE(box_.pgolens(repair + QStringList{"--clang", "clang-19"}).status, 0);
        QCOMPARE(weightsWith("out", "19"), weightsWith("new19.prof", "19"));
    }

    void annotatedIrIsClangs() {
        const Run run = box_.pgolens({"annotate", "new.json", "-p", "new.prof", "-o", "-"});
        QCOMPARE(IrText(run.out).profiles("classify") + IrText(run.out).profiles("interpret") << run.err,
                 weightsWith("new.prof"));
    }

    void bareIrServesOnlyWithItsCounters() {
        box_.compile("a.c", "counted.bc", {"-fprofile-instr-generate"});
        QCOMPARE(matchedShare(box_, {"counted.bc", "-p", "old.prof"}), 1);
        box_.compile("a.c", "plain.bc");
        for (const QStringList& command :
             {QStringList{"report"}, {"snapshot", "-o", "none"}, {"repair", "-o", "none"}}) {
            const Run run = box_.pgolens(command + QStringList{"plain.bc", "-p", "old.prof"});
            QCOMPARE(run.status, 2);
            VERIFY_CONTAINS(run.err, "give the compile database");
            QVERIFY(!QFile::exists(box_.path("none")));
        }
    }
};

QTEST_GUILESS_MAIN(FrontEndProfileTest)
#include "FrontEndProfileTest.moc"
