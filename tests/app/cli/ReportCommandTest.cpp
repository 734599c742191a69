#include "tests/support/Sandbox.h"

#include <QJsonArray>
#include <QRegularExpression>
#include <QTest>

using namespace pgolens::test;

namespace {

const QByteArray source = R"(#define APART __attribute__((noinline))
volatile int sink;
static APART void target(void) { sink = 1; }
void (*volatile hook)(void) = target;
APART void edited(int x) { sink = x; EDIT }
APART void dispatch(int x) {
    if (__builtin_expect(x >= 0, 0))
        hook();
}
int main(void) {
    for (int x = 0; x < 100; ++x)
        edited(x), dispatch(x);
}
)";

QJsonObject named(const QJsonValue& list, const QString& name) {
    for (const QJsonValue& item : list.toArray())
        if (item["name"] == name)
            return item.toObject();
    return {};
}

} // namespace

class ReportCommandTest : public QObject {
    Q_OBJECT

    Sandbox box;

    Run report(const QStringList& arguments) { return box.pgolens(QStringList("report") + arguments); }

private Q_SLOTS:
    void initTestCase() {
        box.write("a.c", source);
        box.train({"a.c"}, "a.profdata", {"-DEDIT="});
        box.compile("a.c", "old.bc", {"-DEDIT="});
        box.compile("a.c", "new.bc", {"-DEDIT=if (x == 7) sink = 2;"});
        box.write("a.prof", "dispatch:30:10\n 1: 10\n 2: 15 target:15\n 9: 5 gone:5\n");
    }

    void jsonKeepsTheContract() {
        const Run run = report({"new.bc", "-p", "a.profdata", "--format", "json"});
        QCOMPARE(run.status, 0);
        const QJsonObject json = run.json();
        QCOMPARE(json["schema"], 1);
        QCOMPARE(json["kind"], "instr");
        QCOMPARE(json["failed_units"], QJsonArray());
        QVERIFY(json["diagnoses"].isArray() && !json.contains("llvm_stats"));
        const QJsonValue weight = json["weight"];
        // 100 each in `target` and `edited`, two counters of 100 in `dispatch`, and 101 in `main`.
        QCOMPARE(weight["total"], 501);
        QCOMPARE(weight["matched"], 401);
        QCOMPARE(weight["recovered"].toInt() + weight["stale"].toInt(), 100);

        QCOMPARE(json["functions"][0]["name"], "edited");
        QCOMPARE(json["functions"][0]["unit"], "a.c");
        const QJsonValue site = QJsonValue(named(json["functions"], "dispatch"))["sites"][0];
        QCOMPARE(site["kind"], "indirect-call");
        QCOMPARE(site["state"], "matched");
        QCOMPARE(site["file"], "a.c");
        QCOMPARE(site["line"], 8);
        QCOMPARE(site["line_offset"], 2);
        QCOMPARE(site["column"], 9);
        const QJsonObject target = {
            {"name", "target"}, {"value", named(json["functions"], "target")["guid"]}, {"count", 100}};
        QCOMPARE(site["targets"], QJsonArray{target});
        QCOMPARE(json["wrong_hints"][0]["line"], 7);
        QCOMPARE(report({"new.bc", "-p", "a.profdata", "--format", "json", "-j", "1"}).out, run.out);
    }

    void textPutsTheWorstFirst() {
        const QString text = report({"new.bc", "-p", "a.profdata"}).out;
        VERIFY_CONTAINS(text, QRegularExpression(R"(matched +the compiler uses it +3 +401 +80\.0%)"));
        VERIFY_CONTAINS(text,
                        QRegularExpression(R"(Costliest losses\n.*\n +100 +20\.0% +\w+ +edited \(a\.c:5\))"));
        VERIFY_CONTAINS(text, "dispatch (a.c:7)");
    }

    void samplesComeWithLlvmsFigures() {
        const QJsonObject json = report({"new.bc", "-p", "a.prof", "--format", "json"}).json();
        QCOMPARE(json["llvm_stats"]["MismatchedCallsiteSamples"], 20);
        QCOMPARE(json["mismatched_call_sites"], (QJsonObject{{"count", 1}, {"weight", 5}}));
        const QString text = report({"new.bc", "-p", "a.prof"}).out;
        VERIFY_CONTAINS(text, QRegularExpression("MismatchedCallsiteSamples +20"));
        VERIFY_CONTAINS(text, "1 of 2, with 5 of 20 call-site samples");
        VERIFY_CONTAINS(text, QRegularExpression(R"(5 +16\.7% +at lines that hold no code)"));
        QVERIFY(!json["wrong_hints"][0]["estimated"].toBool() && json["wrong_hints"][0]["line"] == 7);
        VERIFY_CONTAINS(report({"new.bc", "-p", "a.prof", "--estimate-hints"}).out,
                        "dispatch (a.c:7), estimated");
    }

    void unmatchedContextsComeWithTheFrameThatFails() {
        box.write("make.cpp", "char* make() {\n    return new char[8];\n}\n");
        box.compile("make.cpp", "make.bc");
        QByteArray profile = "---\nHeapProfileRecords:\n  - GUID: _Z4makev\n    AllocSites:\n";
        for (const auto& [offset, caller] : {std::pair(1, 1), {5, 2}, {5, 3}})
            profile +=
                QString(
                    "      - Callstack:\n"
                    "          - { Function: _Z4makev, LineOffset: %1, Column: 12, IsInlineFrame: false }\n"
                    "          - { Function: main, LineOffset: %2, Column: 1, IsInlineFrame: false }\n"
                    "        MemInfoBlock: { AllocCount: 1, TotalSize: 100, TotalLifetime: 5000, "
                    "TotalLifetimeAccessDensity: 0 }\n")
                    .arg(offset)
                    .arg(caller)
                    .toUtf8();
        box.write("heap.yaml", profile + "    CallSites: []\n...\n");
        const QStringList arguments = {"make.bc", "-p", "heap.yaml", "--cold-lifetime", "5"};
        const QString text = report(arguments).out.simplified();
        VERIFY_CONTAINS(text, "200 66.7% 2 2 make (make.cpp) make has no call at line offset 5, column 12");
        VERIFY_CONTAINS(text, " cold 3 300 100.0% 1");
        const QJsonValue json = report(arguments + QStringList{"--format", "json"}).json();
        QCOMPARE(json["allocations"][0]["failing_frame"], 0);
        QCOMPARE(json["functions"][0]["sites"][0]["kind"], "allocation");
        QCOMPARE(json["functions"][0]["sites"][0]["hint"], "cold");
    }

    void furtherProfilesFollowTheFirst() {
        const QJsonObject json =
            report({"old.bc", "-p", "a.profdata", "-p", "a.prof", "--format", "json"}).json();
        QCOMPARE(json["kind"], "instr");
        QCOMPARE(json["other_profiles"][0]["kind"], "sample");
    }

    void aProfileByItselfHasOnlyItsTotal() {
        const QJsonObject json = report({"-p", "a.profdata", "--format", "json", "--top", "2"}).json();
        QCOMPARE(json["weight"]["total"], 501);
        QCOMPARE(json["weight"]["matched"], 0);
        QCOMPARE(json["functions"].toArray().size(), 2);
        QCOMPARE(json["functions"][0]["name"], "dispatch");
        VERIFY_CONTAINS(report({"-p", "a.profdata", "--top", "2"}).out, "Heaviest functions (2 of 4)");
    }

    void theGateComparesWhatTheCompilerTakes() {
        QCOMPARE(report({"old.bc", "-p", "a.profdata", "--fail-under", "100"}).status, 0);
        QCOMPARE(report({"new.bc", "-p", "a.profdata", "--fail-under", "80"}).status, 0);
        const Run failed =
            report({"new.bc", "-p", "a.profdata", "--fail-under", "80.1", "--format", "markdown"});
        QCOMPARE(failed.status, 1);
        VERIFY_CONTAINS(failed.out,
                        "Gate FAILED: the compiler takes 80.03% of the weight, and the gate asks for 80.1%.");

        QCOMPARE(report({"-p", "a.profdata", "--fail-under", "1"}).status, 2);
        QCOMPARE(report({"old.bc", "-p", "a.profdata", "--fail-under", "101"}).status, 2);
        QCOMPARE(report({"old.bc", "-p", "a.profdata", "--fail-under", "nan"}).status, 2);
        const QByteArray text =
            box.must({"llvm-profdata-22", "merge", "--text", "a.profdata", "-o", "-"}).out.toUtf8();
        box.write("corrupt.proftext", QByteArray(text).replace("\n100\n1\n", "\n4611686018427387904\n1\n"));
        const Run corrupt = report({"old.bc", "-p", "corrupt.proftext", "--fail-under", "50"});
        QCOMPARE(corrupt.status, 1);
        VERIFY_CONTAINS(corrupt.out, "Gate FAILED: a corrupt count");
        box.write("zero.proftext", ":ir\nmain\n1\n1\n0\n");
        const Run empty = report({"old.bc", "-p", "zero.proftext", "--fail-under", "0"});
        QCOMPARE(empty.status, 2);
        VERIFY_CONTAINS(empty.err, "[empty-profile]");
    }

    void aFailedUnitStillLeavesTheReport() {
        box.write("cut.bc", box.read("old.bc").left(200));
        const Run run =
            report({"old.bc", "cut.bc", "-p", "a.profdata", "--format", "json", "--fail-under", "50"});
        QCOMPARE(run.status, 2);
        QCOMPARE(run.json().value("weight")["matched"], 501);
        VERIFY_CONTAINS(run.json().value("failed_units")[0]["error"].toString(), "cut.bc");
    }

    void aBuildWithoutDebugInformationStillHasLines() {
        box.write("compile_commands.json",
                  R"([{"directory": ")" + box.path().toUtf8() +
                      R"(", "file": "a.c", "command": "clang-22 -O2 -DEDIT= -c a.c"}])");
        VERIFY_CONTAINS(report({"compile_commands.json", "-p", "a.profdata"}).out, "dispatch (a.c:7)");
        QVERIFY(!box.pgolens({"annotate", "compile_commands.json", "-p", "a.profdata", "-o", "-"})
                     .out.contains("!dbg"));
    }

    void deepNamesAreNotRemapped() {
        const QByteArray deep = QByteArray(60'000, 'P') + 'i';
        const Run refused =
            report({"old.bc", "-p", "a.profdata", "--remap", box.write("deep.map", "type " + deep + " i\n")});
        QCOMPARE(refused.status, 2);
        VERIFY_CONTAINS(refused.err, "deep.map: a line is beyond the limit");
        box.write("deep.proftext", ":ir\n_Z1f" + deep + "\n1\n1\n9\n");
        QCOMPARE(report({"old.bc", "-p", "deep.proftext", "--remap", box.write("plain.map", "name 1f 1g\n")})
                     .status,
                 0);
    }

    void partOfAProgramIsSaidToBeThat() {
        box.write("part.proftext", ":ir\nb.c;helper\n1\n1\n9\n");
        VERIFY_CONTAINS(report({"old.bc", "-p", "part.proftext"}).out, "only part of the profiled program");
    }

    void aFrontEndProfileIsBrowsedButNotHeldAgainstIrWithoutItsCounters() {
        box.write("front.proftext", ":fe\nmain\n1\n1\n9\n");
        Run run = report({"-p", "front.proftext"});
        QCOMPARE(run.status, 0);
        VERIFY_CONTAINS(run.out.simplified(), "Add the code");
        run = report({"old.bc", "-p", "front.proftext", "--format", "json"});
        QCOMPARE(run.status, 2);
        QCOMPARE(run.json().value("weight")["total"], 9);
        VERIFY_CONTAINS(run.err, "[wrong-kind]");
    }

    void namesStayText() {
        box.write("odd.proftext", ":ir\n=a|<b>\"c\",d\x1b\n1\n1\n9\n");
        const auto output = [this](const char* format) {
            return report({"-p", "odd.proftext", "--format", format});
        };
        VERIFY_CONTAINS(output("markdown").out, R"(=a\|\<b\>"c",d)");
        VERIFY_CONTAINS(output("csv").out, "\n\"'=a|<b>\"\"c\"\",d \",");
        QCOMPARE(output("json").json().value("functions")[0]["name"], "=a|<b>\"c\",d\x1b");
        QVERIFY(!output("text").out.contains('\x1b'));
    }
};

QTEST_GUILESS_MAIN(ReportCommandTest)
#include "ReportCommandTest.moc"
