#include "core/compare/Flips.h"
#include "core/profile/Compatibility.h"
#include "tests/support/Profiles.h"
#include "tests/support/RandomProfiles.h"

#include <QJsonArray>
#include <QRegularExpression>
#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

namespace {

/// With an argument, the branch of line 7 and the call of line 11 go the other way, and `rare` takes over.
constexpr char program[] = R"(volatile int sink;
__attribute__((noinline)) void usual(void) { for (int i = 0; i < 50; ++i) sink = i; }
__attribute__((noinline)) void rare(void) { for (int i = 0; i < 50; ++i) sink = -i; }
__attribute__((noinline)) void left(void) { sink = 1; }
__attribute__((noinline)) void right(void) { sink = 2; }
__attribute__((noinline)) void choose(int condition) {
    if (condition)
        left();
    else
        right(), sink = 3; }
__attribute__((noinline)) void call(void (*target)(void)) { target(); }
int main(int argc, char** argv) {
    for (int i = 0; i < 1000; ++i) {
        choose((i % 10 == 0) == (argc > 1));
        call(argc > 1 ? rare : usual);
    }
    return 0;
})";

QStringList namesIn(const QJsonValue& list) {
    QStringList names;
    for (const QJsonValue item : list.toArray())
        names << item["name"].toString();
    return names;
}

QJsonValue entryFor(const QJsonValue& list, const QString& name) {
    return list.toArray().at(namesIn(list).indexOf(name));
}

} // namespace

class DiffTest : public QObject {
    Q_OBJECT

    Sandbox box_;

    QJsonObject diff(const QStringList& arguments) {
        return box_.pgolens(QStringList{"diff", "--format", "json"} + arguments).json();
    }

private Q_SLOTS:
    void initTestCase() {
        box_.write("a.c", program);
        box_.train({"a.c"}, "before");
        box_.must({box_.path("before.exe"), "other"}, {"LLVM_PROFILE_FILE=" + box_.path("after")});
    }

    void overlapEqualsLlvms() {
        for (const ProfileKind kind :
             {ProfileKind::Instr, ProfileKind::Sample, ProfileKind::Probe, ProfileKind::Cs}) {
            writeProfile(onlyLayer(randomProfile(kind, 1), kind), box_.path("one"));
            writeProfile(onlyLayer(randomProfile(kind, 2), kind), box_.path("two"));
            const QString llvm = box_.must({"llvm-profdata-22", "overlap",
                                            isSampleKind(kind) ? "--sample" : "--instr", "one", "two"})
                                     .out;
            const auto expected = [&llvm](const QString& label) {
                return QRegularExpression(label + ": ([0-9.]+)%").match(llvm).captured(1);
            };
            const auto percent = [](const QJsonValue& share) {
                return QString::number(share.toDouble() * 100, 'f', 3);
            };
            const QJsonObject ours = diff({"one", "two"});
            if (isSampleKind(kind)) {
                QCOMPARE(percent(ours["overlap"]), expected("program sample overlap"));
                QCOMPARE(percent(ours["similarity"]), expected("profile similarity"));
                continue;
            }
            QCOMPARE(percent(ours["overlap"]), expected("Edge profile overlap"));
            QCOMPARE(percent(ours["value_overlap"]["indirect-call"]),
                     expected("IndirectCall profile overlap"));
            QCOMPARE(percent(ours["value_overlap"]["memop"]), expected("MemOP profile overlap"));
        }
    }

    void aLongerRunIsNoChange() {
        for (const ProfileKind kind : {ProfileKind::Instr, ProfileKind::Probe, ProfileKind::MemProf}) {
            writeProfile(randomProfile(kind, 5), box_.path("short"));
            QCOMPARE(box_.pgolens({"merge", "4,short", "-o", "long"}).status, 0);
            QVERIFY(std::abs(diff({"short", "long"})["similarity"].toDouble() - 1) < 1e-9);
            VERIFY_CONTAINS(box_.pgolens({"diff", "short", "long"}).out,
                            "No function, branch or value site has changed");
        }
    }

    void changesAreFoundWithoutCode() {
        const QJsonObject result = diff({"before", "after"});
        QCOMPARE(namesIn(result["became_hot"]).value(0), "rare");
        QCOMPARE(namesIn(result["went_cold"]).value(0), "usual");
        const QJsonValue flip = entryFor(result["flipped_branches"], "choose");
        QCOMPARE(flip["before"], (QJsonObject{{"taken", 900}, {"total", 1000}}));
        QCOMPARE(flip["after"], (QJsonObject{{"taken", 100}, {"total", 1000}}));
        QVERIFY(flip["inferred"].toBool());
        QCOMPARE(namesIn(result["changed_targets"]), QStringList{"call"});
        QCOMPARE(result["changed_targets"][0]["before"]["name"], "usual");
        QCOMPARE(result["changed_targets"][0]["after"]["name"], "rare");
    }

    void codeGivesExactBranchesAndLines() {
        box_.compile("a.c", "a.bc");
        const QJsonObject result = diff({"before", "after", "--code", "a.bc"});
        const QJsonValue flip = entryFor(result["flipped_branches"], "choose");
        QCOMPARE(flip["line"], 7);
        QCOMPARE(flip["inferred"], false);
        QCOMPARE(flip["after"], (QJsonObject{{"taken", 100}, {"total", 1000}}));
        QCOMPARE(result["changed_targets"][0]["line"], 11);
    }

    void samplesAreComparedByLocation() {
        box_.write("one", "f:300:100\n 1: 100\n 2: 90\n 3: 88\n 5: 10\n 7: 100 a:80 b:20\n");
        box_.write("two", "f:300:100\n 1: 200\n 2: 20\n 3: 21\n 5: 180\n 7: 20 a:20\n 7: b:180\n  1: 180\n");
        const QJsonObject result = diff({"one", "two"});
        QCOMPARE(result["flipped_branches"].toArray().size(), 1);
        QCOMPARE(result["flipped_branches"][0]["place"], "offset 2 and offset 5");
        QCOMPARE(result["changed_targets"][0]["line_offset"], 7);
        QCOMPARE(result["changed_targets"][0]["after"]["name"], "b");
    }

    void editedFunctionsHaveNoFlips() {
        const QByteArray pairs[][2] = {
            {"f:9:9\n 1: 90 a:90\n 2: 10 b:10\n", "f:9:9\n 2: 90 a:90\n 3: 10 b:10\n"},
            {"f:9:9\n 1: 90\n 2: 10\n 3: 0\n", "f:9:9\n 2: 90\n 4: 10\n 5: 0\n"},
            {"f:9:9\n 1: 90\n 2: 10\n !CFGChecksum: 1\n", "f:9:9\n 1: 10\n 2: 90\n !CFGChecksum: 2\n"},
            {":ir\nf\n1\n2\n90\n10\n", ":ir\nf\n2\n2\n10\n90\n"}};
        for (const auto& [before, after] : pairs) {
            box_.write("one", before);
            box_.write("two", after);
            const QJsonObject result = diff({"one", "two"});
            QCOMPARE(result["edited_functions"], 1);
            QCOMPARE(result["flipped_branches"], QJsonArray());
            QCOMPARE(result["changed_targets"], QJsonArray());
        }
        // Where lines without samples are not listed, one that comes or goes is no edit.
        box_.write("one", "f:9:9\n 1: 90\n 2: 90\n");
        box_.write("two", "f:9:9\n 1: 90\n 4: 90\n");
        QCOMPARE(diff({"one", "two"})["flipped_branches"].toArray().size(), 1);
    }

    void allocationsThatChangeClassAreListed() {
        const QByteArray text =
            "HeapProfileRecords:\n- GUID: f\n  AllocSites:\n"
            "  - Callstack: [{ Function: f, LineOffset: 1, Column: 2, IsInlineFrame: false }]\n"
            "    MemInfoBlock: { AllocCount: 1, TotalSize: 8, TotalLifetime: TIME }\n";
        box_.write("one", QByteArray(text).replace("TIME", "10"));
        box_.write("two", QByteArray(text).replace("TIME", "300000"));
        const QJsonObject result = diff({"one", "two"});
        QCOMPARE(result["overlap"], 1);
        QCOMPARE(result["changed_hints"][0]["after"], "cold");
        QCOMPARE(diff({"one", "two", "--cold-lifetime", "400"})["changed_hints"], QJsonArray());
    }

    void onlyClearReversalsAreFlips() {
        QVERIFY(flipOf({{90, 10}, {10, 90}}));
        QVERIFY(flipOf({{5, 5}, {60, 20}, {35, 75}}));
        QVERIFY(!flipOf({{51, 49}, {49, 51}}));
        QVERIFY(!flipOf({{99, 60}, {1, 40}}));
        QVERIFY(!flipOf({{90, 0}, {10, 0}}));
        // Only the branch itself and one of its ways have counters.
        const std::vector<InferredFlip> flips = inferFlips({{1, 1}, {100, 100}, {90, 10}});
        QCOMPARE(flips.size(), 1U);
        QCOMPARE(flips[0].branch.after.taken, 10U);
        QVERIFY(inferFlips({{1000, 50}, {10, 10}}).empty());
    }

    void namesStayText() {
        box_.write("one", ":ir\n=f|<b>\"\n1\n1\n5\n");
        box_.write("two", ":ir\ng\n1\n1\n5\n");
        VERIFY_CONTAINS(box_.pgolens({"diff", "one", "two", "--format", "csv"}).out,
                        "went-cold,\"'=f|<b>\"\"\",");
        const QString markdown = box_.pgolens({"diff", "one", "two", "--format", "markdown"}).out;
        QVERIFY2(markdown.contains("Went cold") && !markdown.contains("f|<b>"), qPrintable(markdown));
    }

    void otherKindsAreRefused() {
        writeProfile(randomProfile(ProfileKind::MemProf, 1), box_.path("one"));
        writeProfile(randomProfile(ProfileKind::Sample, 1), box_.path("two"));
        for (const char* other : {"one", "two"}) {
            const Run run = box_.pgolens({"diff", "before", other});
            QCOMPARE(run.status, 2);
            VERIFY_CONTAINS(run.err, "cannot be compared");
        }
    }
};

QTEST_GUILESS_MAIN(DiffTest)
#include "DiffTest.moc"
