#include "core/merge/ProfileMerger.h"
#include "tests/support/Profiles.h"
#include "tests/support/RandomProfiles.h"

#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

Q_DECLARE_METATYPE(ProfileKind)

namespace {

Profile merged(const std::vector<std::pair<Profile, std::uint64_t>>& inputs) {
    ProfileMerger merger;
    for (const auto& [profile, weight] : inputs)
        must(merger.add(profile, weight));
    return merger.finish();
}

QByteArray heapProfile(const QByteArray& fields, const QByteArray& callee) {
    return "HeapProfileRecords:\n- GUID: f\n  AllocSites:\n"
           "  - Callstack: [{ Function: f, LineOffset: 1, Column: 2, IsInlineFrame: false }]\n"
           "    MemInfoBlock: { " +
           fields +
           " }\n  CallSites:\n"
           "  - Frames: [{ Function: f, LineOffset: 3, Column: 4, IsInlineFrame: false }]\n"
           "    CalleeGuids: [" +
           callee + "]\n";
}

} // namespace

class MergeTest : public QObject {
    Q_OBJECT

    static void addKinds(std::initializer_list<ProfileKind> kinds) {
        QTest::addColumn<ProfileKind>("kind");
        for (const ProfileKind kind : kinds)
            QTest::newRow(kindName(kind).str().c_str()) << kind;
    }

    /// The merged profile; the test fails if there is none.
    static std::shared_ptr<const Profile> merge(const Sandbox& box, const QStringList& arguments) {
        const Run run = box.pgolens(QStringList{"merge", "-o", "out"} + arguments);
        if (run.status != 0)
            qFatal("%s", qPrintable(run.err));
        return readProfile(box.path("out"));
    }

    static QString refusal(const Sandbox& box, const QStringList& arguments) {
        const Run run = box.pgolens(QStringList{"merge", "-o", "refused"} + arguments);
        return run.status == 2 && !QFile::exists(box.path("refused")) ? run.err : "no refusal";
    }

private Q_SLOTS:
    void mergingIsCommutativeAndConservesWeight_data() {
        addKinds({ProfileKind::Instr, ProfileKind::Sample, ProfileKind::Probe, ProfileKind::Cs,
                  ProfileKind::MemProf});
    }

    void mergingIsCommutativeAndConservesWeight() {
        QFETCH(ProfileKind, kind);
        for (unsigned seed = 0; seed < 60; seed += 3) {
            const Profile a = randomProfile(kind, seed);
            const Profile b = randomProfile(kind, seed + 1);
            const Profile c = randomProfile(kind, seed + 2);
            const Profile sum = merged({{a, 2}, {b, 1}, {c, 7}});
            QCOMPARE(sumOfCounts(sum), 2 * sumOfCounts(a) + sumOfCounts(b) + 7 * sumOfCounts(c));
            QVERIFY(haveSameContent(sum, merged({{c, 7}, {a, 2}, {b, 1}})));
            QVERIFY(haveSameContent(sum, merged({{merged({{b, 1}, {a, 1}}), 1}, {a, 1}, {c, 7}})));
        }
    }

    void resultsEqualLlvms_data() {
        addKinds({ProfileKind::Instr, ProfileKind::Sample, ProfileKind::Probe, ProfileKind::Cs});
    }

    void resultsEqualLlvms() {
        QFETCH(ProfileKind, kind);
        const Sandbox box;
        writeProfile(randomProfile(kind, 1), box.path("a"));
        writeProfile(randomProfile(kind, 2), box.path("runs/b"), ProfileFormat::Binary);
        writeProfile(randomProfile(kind, 3), box.path("runs/more/c"), ProfileFormat::Text);
        const bool isSample = isSampleKind(kind);
        // llvm-profdata forgets the weight of a later input's new value targets.
        const QString weight = isSample ? "5" : "1";
        const QString expected = llvmText(box,
                                          {"--num-threads=1", "--keep-vtable-symbols", "--weighted-input=3,a",
                                           "--weighted-input=" + weight + ",runs"},
                                          isSample);
        QCOMPARE(merge(box, {"3,a", weight + ",runs"})->format,
                 isSample ? "extended-binary samples" : "indexed instrumentation, version 13");
        QCOMPARE(llvmText(box, {"--keep-vtable-symbols", "out"}, isSample), expected);
        QCOMPARE(box.pgolens({"merge", "3,a", weight + ",runs", "--text", "-o", "-"}).out, expected);
    }

    void countsSaturateAndMarksStay() {
        const Sandbox box;
        box.write("a", ":ir\nbig\n1\n2\n9223372036854775808\n1\n\nmarked\n1\n1\n18446744073709551614\n");
        box.write("b", ":ir\nbig\n1\n2\n9223372036854775808\n1\n\nmarked\n1\n1\n18446744073709551615\n");
        merge(box, {"a", "b"});
        QCOMPARE(llvmText(box, {"out"}, false), llvmText(box, {"a", "b"}, false));
        VERIFY_CONTAINS(llvmText(box, {"out"}, false), "18446744073709551613\n2\n");
    }

    void corruptRecordsAreNamedOrSkipped() {
        const Sandbox box;
        box.write("bad", ":ir\nf\n1\n2\n5\n72057594037927936\n\ng\n1\n1\n7\n");
        box.write("good", ":ir\nf\n1\n2\n1\n2\n");
        box.write("expected", ":ir\nf\n1\n2\n1\n2\n\ng\n1\n1\n7\n");
        VERIFY_CONTAINS(box.pgolens({"merge", "bad", "good", "-o", "out"}).err,
                        "bad: f has the corrupt count 72,057,594,037,927,936");
        QCOMPARE(llvmText(box, {"out"}, false), llvmText(box, {"bad", "good"}, false));
        VERIFY_CONTAINS(box.pgolens({"merge", "bad", "good", "--skip-bad", "-o", "out"}).err, "left out");
        QCOMPARE(llvmText(box, {"out"}, false), llvmText(box, {"expected"}, false));

        box.write("samples", "f:5:1\n 1: 72057594037927936\ng:7:1\n 1: 7\n");
        QCOMPARE(box.pgolens({"merge", "samples", "--skip-bad", "--text", "-o", "-"}).out, "g:7:1\n 1: 7\n");
    }

    void sparseLeavesOutWhatLlvmDoes() {
        const Sandbox box;
        box.write("a", ":ir\nran\n1\n2\n0\n3\n\nran\n2\n1\n0\n\nidle\n1\n2\n0\n0\n\nlater\n1\n1\n0\n");
        box.write("b", ":ir\nlater\n1\n1\n4\n");
        box.must({"llvm-profdata-22", "merge", "--sparse", "a", "b", "-o", "expected"});
        QCOMPARE(box.pgolens({"merge", "--sparse", "a", "b", "-o", "out"}).status, 0);
        QCOMPARE(llvmText(box, {"out"}, false), llvmText(box, {"expected"}, false));
        QVERIFY(!llvmText(box, {"out"}, false).contains("idle"));
    }

    void everyIndexVersionIsReadByLlvm() {
        const Sandbox box;
        box.write("a", ":ir\nf\n1\n2\n5\n6\n1\n0\n1\n1\ng:5\n\ng\n2\n1\n7\n");
        for (int version = 7; version <= 13; ++version) {
            QCOMPARE(box.pgolens({"merge", "a", "--profile-version", QString::number(version), "-o", "out"})
                         .status,
                     0);
            VERIFY_CONTAINS(box.must({"llvm-profdata-22", "show", "--profile-version", "out"}).out,
                            QString("Profile version: %1\n").arg(version));
            QCOMPARE(llvmText(box, {"out"}, false), llvmText(box, {"a"}, false));
        }
        QCOMPARE(box.pgolens({"merge", "a", "--profile-version", "6", "-o", "out"}).status, 2);
    }

    void whatCannotBeAddedIsReported() {
        const Sandbox box;
        box.write("two", ":ir\nf\n1\n2\n5\n6\n");
        box.write("one", ":ir\nf\n1\n1\n5\n");
        VERIFY_CONTAINS(box.pgolens({"merge", "two", "one", "-o", "out"}).err,
                        "one: 1 record could not be added");
        box.write("old", "f:5:1\n 1: 5\n !CFGChecksum: 1\n");
        box.write("new", "f:7:1\n 1: 7\n !CFGChecksum: 2\n");
        VERIFY_CONTAINS(box.pgolens({"merge", "old", "new", "-o", "out"}).err,
                        "new: 1 function instance left out");
    }

    void md5NamesJoinPlainOnes() {
        const Sandbox box;
        writeProfile(randomProfile(ProfileKind::Sample, 1), box.path("a"));
        writeProfile(randomProfile(ProfileKind::Sample, 2), box.path("b"));
        box.must({"llvm-profdata-22", "merge", "--sample", "--extbinary", "--use-md5", "b", "-o", "hashed"});
        const std::string expected = digestOf(*merge(box, {"a", "b"}), ProfileKind::Sample);
        QCOMPARE(digestOf(*merge(box, {"a", "hashed"}), ProfileKind::Sample), expected);
        QCOMPARE(digestOf(*merge(box, {"hashed", "a"}), ProfileKind::Sample), expected);
    }

    void memProfFieldsCombineAsTheyMean() {
        using enum MemField;
        const Sandbox box;
        box.write("a",
                  heapProfile("AllocCount: 2, TotalSize: 30, MinSize: 10, MaxSize: 20, TotalLifetime: 8, "
                              "AllocTimestamp: 1, DeallocTimestamp: 9",
                              "0x2, 0x3"));
        box.write("b",
                  heapProfile("AllocCount: 1, TotalSize: 50, MinSize: 50, MaxSize: 50, TotalLifetime: 1, "
                              "AllocTimestamp: 4, DeallocTimestamp: 5",
                              "0x1, 0x2"));
        box.write("totals", heapProfile("AllocCount: 4, TotalSize: 100", ""));
        const auto profile = merge(box, {"totals", "a", "3,b"});
        const MemRecord& record = profile->memory->records.at(0);
        QCOMPARE(record.allocations.size(), 1U);
        const AllocationInfo& info = record.allocations[0].info;
        QCOMPARE((std::array{info[AllocCount], info[TotalSize], info[MinSize], info[MaxSize],
                             info[TotalLifetime], info[AllocTimestamp], info[DeallocTimestamp]}),
                 (std::array<std::uint64_t, 7>{9, 280, 10, 50, 11, 1, 9}));
        QCOMPARE(record.callSites.at(0).callees, (std::vector<Guid>{1, 2, 3}));
        VERIFY_CONTAINS(box.must({"llvm-profdata-22", "show", "--memory", "out"}).out, "[ 0x1, 0x2, 0x3 ]");
    }

    void aFunctionInlinedIntoItselfCountsOnce() {
        Allocation allocation{{{7, 1, 1, true}, {7, 2, 1, false}}};
        allocation.info[MemField::TotalSize] = 10;
        const Profile profile{.memory =
                                  std::make_shared<MemProfile>(MemProfile{{{7, {allocation, allocation}}}})};
        QCOMPARE(sumOfCounts(merged({{profile, 1}, {profile, 1}})), 20U);
    }

    void instrumentationAndMemProfShareAFile() {
        const Sandbox box;
        const Profile instr = randomProfile(ProfileKind::Instr, 1);
        const Profile memory = randomProfile(ProfileKind::MemProf, 1);
        writeProfile(instr, box.path("instr"));
        writeProfile(memory, box.path("memory"));
        QCOMPARE(sumOfCounts(*merge(box, {"memory", "instr"})), sumOfCounts(instr) + sumOfCounts(memory));
        QFile::rename(box.path("out"), box.path("both"));
        QCOMPARE(sumOfCounts(*merge(box, {"both", "both"})), 2 * (sumOfCounts(instr) + sumOfCounts(memory)));
        QCOMPARE(sumOfCounts(*merge(box, {"both", "--kind", "memprof"})), sumOfCounts(memory));
        VERIFY_CONTAINS(refusal(box, {"both", "--text"}), "no text format holds both");
    }

    void kindsThatMustNotMixAreNamed() {
        const Sandbox box;
        box.write("ir", ":ir\nf\n1\n1\n5\n");
        box.write("fe", ":fe\nf\n1\n1\n5\n");
        box.write("entry", ":ir\n:entry_first\nf\n1\n1\n5\n");
        box.write("lines", "f:5:1\n 1: 5\n");
        box.write("probes", "f:5:1\n 1: 5\n !CFGChecksum: 1\n");
        box.write("contexts", "[f]:5:1\n 1: 5\n");
        VERIFY_CONTAINS(refusal(box, {"ir", "fe", "--skip-bad"}),
                        "and fe is a front-end instrumentation profile");
        VERIFY_CONTAINS(refusal(box, {"ir", "entry"}), "-pgo-instrument-entry");
        VERIFY_CONTAINS(refusal(box, {"ir", "lines"}),
                        "ir is an instrumentation profile and lines is a line-based sample");
        VERIFY_CONTAINS(refusal(box, {"lines", "probes"}), "probes is a probe-based");
        VERIFY_CONTAINS(refusal(box, {"lines", "contexts"}), "contexts is a context-sensitive");
    }

    void badInputsAreNamedOrSkipped() {
        const Sandbox box;
        writeProfile(randomProfile(ProfileKind::Instr, 1), box.path("runs/1,good"));
        box.write("runs/cut", box.read("runs/1,good").left(300));
        box.write("runs/empty", "");
        QVERIFY(refusal(box, {"runs"}).contains("runs/cut: ") &&
                refusal(box, {"runs"}).endsWith("[truncated]\n"));
        const Run run = box.pgolens({"merge", "runs", "--skip-bad", "-o", "out"});
        QCOMPARE(run.status, 0);
        VERIFY_CONTAINS(run.err, "left out runs/empty");
        QCOMPARE(box.read("out"), box.read("runs/1,good"));
        VERIFY_CONTAINS(refusal(box, {"runs/cut", "--skip-bad"}), "none of the profiles");
        VERIFY_CONTAINS(refusal(box, {"0,out"}), "at least 1");
        VERIFY_CONTAINS(refusal(box, {"1.5,out"}), "whole number");
        VERIFY_CONTAINS(refusal(box, {"out", "--code", "a.ll", "--baseline", "other=a.ll"}),
                        "one of the inputs");
        VERIFY_CONTAINS(box.pgolens({"merge", "runs", "--skip-bad", "-o", "./runs/1,good"}).err,
                        "this is an input");
    }

    void manyRawFilesAddUpAndABadOneIsFound() {
        const Sandbox box;
        box.write("a.c", "int main(int argc, char** argv) { return argc > 1; }");
        box.train({"a.c"}, "run");
        const QByteArray raw = box.read("run.raw");
        for (int run = 100; run < 240; ++run)
            box.write("runs/" + QString::number(run), raw);
        const Profile expected = merged({{*readProfile(box.path("run")), 140}});
        QVERIFY(haveSameContent(*merge(box, {"runs"}), expected));
        box.write("runs/237 cut", raw.chopped(20));
        VERIFY_CONTAINS(refusal(box, {"runs"}), "runs/237 cut: ");
        QVERIFY(haveSameContent(*merge(box, {"runs", "--skip-bad"}), expected));
    }

    void otherRevisionsAreRepairedFirst() {
        const Sandbox box;
        const QByteArray program = R"(
volatile int sink;
__attribute__((noinline)) void NAME(int n) { for (int i = 0; i < n; ++i) if (i % 10 == 0) sink = i; }
int main(void) { NAME(1000); return 0; })";
        for (const auto& [revision, name] :
             {std::pair<QString, QByteArray>("old", "before"), {"new", "after"}}) {
            box.write("a.c", QByteArray(program).replace("NAME", name));
            box.compile("a.c", revision + ".bc");
            box.train({"a.c"}, revision);
        }
        const auto sum = merge(box, {"--code", "new.bc", "--baseline", "old=old.bc", "2,old", "new"});
        const Profile expected = merged({{*readProfile(box.path("new")), 3}});
        QVERIFY(haveSameContent(*sum, expected));
    }
};

QTEST_GUILESS_MAIN(MergeTest)
#include "MergeTest.moc"
