#include "core/profile/Remapping.h"
#include "tests/support/Profiles.h"
#include "tests/support/RandomProfiles.h"

#include <QRegularExpression>
#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

namespace {

constexpr char virtualCalls[] = R"(
struct Shape { virtual int area() = 0; };
struct Square : Shape { int area() override { return 4; } };
struct Circle : Shape { int area() override { return 3; } };
__attribute__((noinline)) int measure(Shape* shape) { return shape->area(); }
int main() {
    Square square;
    Circle circle;
    int sum = 0;
    for (int i = 0; i < 100; ++i)
        sum += measure(i % 4 ? static_cast<Shape*>(&square) : &circle);
    return sum == 0;
}
)";

constexpr char allocations[] = R"(
char* volatile kept;
static inline __attribute__((always_inline)) char* hidden(int size) { return new char[size]; }
__attribute__((noinline)) void make(int size) { kept = hidden(size); }
int main() {
#pragma nounroll
    for (int i = 0; i < 10; ++i) { make(100); delete[] kept; }
}
)";

constexpr char samples[] = R"(main:700:1
 1: 100
 2.3: 200 far:150 near.__uniq.1:50
 2.3: vtables _ZTV1A:150 _ZTV1B:50
 4: near.__uniq.1:400
  1: 400
far:150:150
 0: 150
)";

InstrRecord recordOf(const Profile& profile, llvm::StringRef key) {
    return profile.instr->records->record(profile.instr->records->find(key).front());
}

} // namespace

class ProfileFormatsTest : public QObject {
    Q_OBJECT

    Sandbox box_;

    std::shared_ptr<const Profile> copyOf(const Profile& profile,
                                          ProfileFormat format = ProfileFormat::Binary) {
        writeProfile(profile, box_.path("copy"), format);
        return readProfile(box_.path("copy"));
    }

    QString shown(const QString& file, const QStringList& options) {
        return box_.must(QStringList{"llvm-profdata-22", "show", file} + options).out;
    }

private Q_SLOTS:
    void initTestCase() {
        box_.write("shapes.cpp", virtualCalls);
        box_.train({"shapes.cpp"}, "shapes",
                   {"-mllvm", "-enable-vtable-value-profiling", "-mllvm", "-pgo-temporal-instrumentation",
                    "-Wl,--build-id"});
        box_.write("allocations.cpp", allocations);
        box_.trainMemProf({"allocations.cpp"}, "heap");
        box_.write("samples", samples);
    }

    void writingThenReadingGivesTheSameProfile() {
        for (const ProfileKind kind : {ProfileKind::Instr, ProfileKind::Sample, ProfileKind::Probe,
                                       ProfileKind::Cs, ProfileKind::MemProf})
            for (unsigned seed = 0; seed < 4; ++seed) {
                const Profile profile = randomProfile(kind, seed);
                const auto copy =
                    copyOf(profile, seed % 2 == 0 ? ProfileFormat::Binary : ProfileFormat::Text);
                QVERIFY2(haveSameContent(profile, *copy),
                         (kindName(kind) + " " + llvm::Twine(seed)).str().c_str());
                QCOMPARE(digestOf(*copy, kind), digestOf(profile, kind));
                QVERIFY(digestOf(*copy, kind) != digestOf(randomProfile(kind, seed + 1), kind));
                QCOMPARE(copy->kinds().front(), kind);
            }
    }

    void rawAndIndexedProfilesAgree() {
        const auto raw = readProfile(box_.path("shapes.raw"));
        const auto indexed = readProfile(box_.path("shapes"));
        QCOMPARE(indexed->format, "indexed instrumentation, version 13");
        QVERIFY(haveSameContent(*raw, *indexed));
        const InstrRecord measure = recordOf(*raw, "_Z7measureP5Shape");
        QVERIFY((measure.valueSites[0] == std::vector<ValueSite>{{{guidOf("_ZN6Square4areaEv"), 75},
                                                                  {guidOf("_ZN6Circle4areaEv"), 25}}}));
        QCOMPARE(measure.valueSites[2].at(0).at(0).value, guidOf("_ZTV6Square"));
        QVERIFY(indexed->instr->records->find("absent").empty());
    }

    void concatenatedRawProfilesAddUp() {
        box_.write("twice", box_.read("shapes.raw") + box_.read("shapes.raw"));
        QCOMPARE(recordOf(*readProfile(box_.path("twice")), "_Z7measureP5Shape").valueSites[0][0][0].count,
                 150U);
    }

    void indexedFilesKeepAllSections() {
        const QStringList everything = {"--detailed-summary", "--binary-ids", "--temporal-profile-traces",
                                        "--show-vtables",     "--ic-targets", "--function=measure"};
        box_.must({"llvm-profdata-22", "merge", "--keep-vtable-symbols", "shapes.raw", "-o", "whole"});
        const QString expected = shown("whole", everything);
        for (const char* part : {"Binary IDs", "Temporal Profile Trace 0", "_ZTV6Circle"})
            VERIFY_CONTAINS(expected, part);
        writeProfile(*readProfile(box_.path("shapes.raw")), box_.path("copy"));
        QCOMPARE(shown("copy", everything), expected);
    }

    void clangBuildsTheSameCodeFromACopy() {
        box_.train({"shapes.cpp"}, "plain");
        writeProfile(*readProfile(box_.path("plain")), box_.path("copy"));
        const auto build = [&](const QString& profile) {
            return box_
                .must({"clang++-22", "-O2", "-S", "-emit-llvm", "-fprofile-use=" + profile, "shapes.cpp",
                       "-o-"})
                .out;
        };
        VERIFY_CONTAINS(build("copy"), "function_entry_count\", i64 100}");
        QCOMPARE(build("copy"), build("plain"));
    }

    void layersAndFlagsAreKeptApart() {
        box_.write("layers", ":csir\n:entry_first\nf\n7\n2\n10\n3\n\nf\n1152921504606846983\n1\n5\n");
        const auto profile = copyOf(*readProfile(box_.path("layers")));
        QVERIFY((profile->kinds() == std::vector{ProfileKind::Instr, ProfileKind::CsInstr}));
        QVERIFY(profile->instr->entryFirst && !profile->instr->isFrontEnd);
        QCOMPARE(profile->instr->records->headline(0).weight, 13U);
        QCOMPARE(profile->instr->csRecords->headline(0).weight, 5U);
        VERIFY_CONTAINS(shown("copy", {"--showcs"}), "Maximum function count: 5");
        VERIFY_CONTAINS(loadError(box_.path("copy"), {.kind = ProfileKind::MemProf}),
                        "holds an instrumentation profile");
        VERIFY_CONTAINS(loadError(box_.path("samples"), {.kind = ProfileKind::Probe}), "(--kind sample)");
    }

    void olderToolsIndexOurText() {
        InstrProfile instr;
        instr.records =
            makeInstrRecords({{Name("caller"), 5, {9}, {{{{{guidOf("a.c;gone"), 7}, {12345, 2}}}}}}});
        instr.knownNames = {Name("a.c;gone")};
        writeProfile({.instr = std::make_shared<InstrProfile>(instr)}, box_.path("text"),
                     ProfileFormat::Text);
        VERIFY_CONTAINS(box_.read("text"), "a.c;gone:7");
        for (const char* tool : {"llvm-profdata-14", "llvm-profdata-16", "llvm-profdata-19"}) {
            box_.must({tool, "merge", "text", "-o", "older"});
            const InstrRecord caller = recordOf(*readProfile(box_.path("older")), "caller");
            QVERIFY((caller.valueSites[0].at(0) == ValueSite{{guidOf("a.c;gone"), 7}, {0, 2}}));
        }
    }

    void theHeaviestRecordsAreFound() {
        const auto records = makeInstrRecords(
            {{Name("b"), 1, {4, 1}}, {Name("hot"), 1, {~0ULL, 9}}, {Name("c"), 1, {7}}, {Name("a"), 1, {5}}});
        const HeaviestRecords top = heaviestRecords(*records, 2);
        QCOMPARE(top.indices, (std::vector<std::size_t>{2, 3}));
        QCOMPARE(top.totalWeight, 17U);
    }

    void summariesAreLlvms() {
        for (unsigned seed = 0; seed < 4; ++seed) {
            writeProfile(randomProfile(ProfileKind::Instr, seed), box_.path("copy"));
            box_.must({"llvm-profdata-22", "merge", "copy", "-o", "rewritten"});
            // The header has 9 words, and a summary 8 and 3 for each of 16 cut-offs.
            QCOMPARE(box_.read("copy").mid(9 * 8, 56 * 8), box_.read("rewritten").mid(9 * 8, 56 * 8));
        }
    }

    void hotThresholdsAreLlvms() {
        static const QRegularExpression line(R"(count >= (\d+) account for 99%)");
        for (const ProfileKind kind : {ProfileKind::Instr, ProfileKind::Sample, ProfileKind::Cs}) {
            const Profile profile = randomProfile(kind, 7);
            writeProfile(profile, box_.path("copy"));
            const QString summary =
                shown("copy", {isSampleKind(kind) ? "--sample" : "--instr", "--detailed-summary"});
            QCOMPARE(QString::number(hotThreshold(profile, kind)), line.match(summary).captured(1));
        }
    }

    void sampleFormatsAgree_data() {
        QTest::addColumn<QStringList>("options");
        QTest::newRow("binary") << QStringList{"--binary"};
        QTest::newRow("extended") << QStringList{"--extbinary", "--extbinary-write-vtable-type-prof"};
        QTest::newRow("compressed") << QStringList{"--extbinary", "--compress-all-sections",
                                                   "--gen-partial-profile"};
        QTest::newRow("MD5") << QStringList{"--extbinary", "--use-md5"};
        QTest::newRow("flow-sensitive") << QStringList{"--extbinary", "--profile-isfs"};
        QTest::newRow("symbols") << QStringList{"--extbinary", "--prof-sym-list=symbols"};
    }

    void sampleFormatsAgree() {
        QFETCH(QStringList, options);
        box_.write("symbols", "idle\nmain\n");
        box_.must(QStringList{"llvm-profdata-22", "merge", "--sample", "samples", "-o", "converted"} +
                  options);
        const auto profile = readProfile(box_.path("converted"));
        const SampleProfile& sample = *profile->sample;
        QCOMPARE(digestOf(*profile, ProfileKind::Sample),
                 digestOf(*readProfile(box_.path("samples")), ProfileKind::Sample));
        QCOMPARE(sample.hasMd5Names, options.contains("--use-md5"));
        QCOMPARE(sample.isFlowSensitive, options.contains("--profile-isfs"));
        QCOMPARE(sample.isPartial, options.contains("--gen-partial-profile"));
        QCOMPARE(sample.symbolList.size(), options.contains("--prof-sym-list=symbols") ? 2U : 0U);
        QCOMPARE(
            llvm::any_of(sample.records, [](const SampleRecord& record) { return !record.vtables.empty(); }),
            options.contains("--extbinary-write-vtable-type-prof"));
        SampleProfile extended = sample;
        extended.loadsOnDemand = true;
        QVERIFY(*copyOf(*profile)->sample == extended);
    }

    void memProfVersionsAgree() {
        const ProfileOptions withBinary = {.binary = box_.stdPath("heap.exe")};
        const auto raw = readProfile(box_.path("heap.raw"), withBinary);
        const auto make = std::ranges::find(raw->memory->records, guidOf("_Z4makei"), &MemRecord::function);
        QVERIFY(make != raw->memory->records.end());
        QCOMPARE(make->allocations.at(0).info[MemField::TotalSize], 1000U);
        QCOMPARE(make->allocations.at(0).info[MemField::MaxSize], 100U);
        QVERIFY(haveSameContent(*copyOf(*raw), *raw));

        box_.write("heap.yaml", shown("heap", {"--memory"}).toUtf8());
        for (const QString version : {"2", "3"})
            box_.must({"llvm-profdata-22", "merge", "--memprof-version=" + version, "heap.yaml", "-o",
                       "heap" + version});
        for (const char* file : {"heap", "heap.yaml", "heap2", "heap3"}) {
            const auto profile = readProfile(box_.path(file), withBinary);
            QCOMPARE(digestOf(*profile, ProfileKind::MemProf), digestOf(*raw, ProfileKind::MemProf));
            const Guid inlined = make->allocations[0].stack.front().function;
            QVERIFY(profile->memory->names.at(inlined).text().starts_with("_ZL6hiddeni"));
        }
        VERIFY_CONTAINS(loadError(box_.path("heap.raw")), "--binary (build id ");
        VERIFY_CONTAINS(loadError(box_.path("heap.raw"), {.binary = box_.stdPath("shapes.exe")}), "build id");
    }

    void yamlKeepsNamesCalleesAndDataAccesses() {
        box_.write("named", R"(---
HeapProfileRecords:
  - GUID: main
    CallSites:
      - Frames:
          - { Function: main, LineOffset: 1, Column: 2, IsInlineFrame: false }
        CalleeGuids: [ 0x123456789abcdef0, helper ]
DataAccessProfiles:
  SampledRecords:
    - { Symbol: table, AccessCount: 9, Locations: [ { FileName: a.c, Line: 3 } ] }
    - { Hash: 77, AccessCount: 2 }
  KnownColdSymbols: [ unused ]
  KnownColdStrHashes: [ 78 ]
...
)");
        const auto profile = readProfile(box_.path("named"));
        MemProfile expected = *profile->memory;
        QCOMPARE(expected.names.at(guidOf("helper")).str(), "helper");
        QCOMPARE(expected.records.at(0).callSites.at(0).callees,
                 (std::vector<Guid>{0x123456789abcdef0, guidOf("helper")}));
        QCOMPARE(expected.dataAccesses.size(), 2U);
        expected.names.clear();
        for (const ProfileFormat format : {ProfileFormat::Binary, ProfileFormat::Text})
            QVERIFY(*copyOf(*profile, format)->memory == expected);
    }

    void loadersGetAFileThatTheyRead() {
        const TemporaryFolder folder = must(TemporaryFolder::create());
        Job job;
        const auto fileFor = [&](const QString& name) {
            return QString::fromStdString(must(fileForLoader(*readProfile(box_.path(name)), folder, job)));
        };
        QCOMPARE(fileFor("shapes"), box_.path("shapes"));
        QCOMPARE(fileFor("samples"), box_.path("samples"));
        QCOMPARE(readProfile(fileFor("shapes.raw"))->format, "indexed instrumentation, version 13");
        box_.write("windows", QByteArray(samples).replace("\n", "\r\n"));
        QCOMPARE(box_.read(fileFor("windows")), samples);
    }

    void anOpenProfileOutlivesItsFile() {
        std::vector<InstrRecord> records;
        for (std::uint64_t index = 0; index < 2000; ++index)
            records.push_back({Name("f" + std::to_string(index)), index, {index}});
        const auto profile = copyOf(
            {.instr = std::make_shared<InstrProfile>(InstrProfile{.records = makeInstrRecords(records)})});
        QVERIFY(QFile::resize(box_.path("copy"), 0));
        for (const InstrRecord& record : records)
            QVERIFY(recordOf(*profile, record.key.text()) == record);
    }

    void remappingFilesJoinSymbols() {
        box_.write("remap", "\xEF\xBB\xBF# renamed\r\n\t\r\nname 3old 3new ");
        const auto remapping = must(Remapping::read(box_.stdPath("remap")));
        QCOMPARE(remapping->classOf("_ZN3old1fEv"), remapping->classOf("_ZN3new1fEv"));
        QVERIFY(remapping->classOf("_ZN3old1fEv") != remapping->classOf("_ZN3new1gEv"));
    }
};

QTEST_GUILESS_MAIN(ProfileFormatsTest)
#include "ProfileFormatsTest.moc"
