#include "core/formats/Indexed.h"
#include "core/formats/Transfer.h"
#include "core/profile/Limits.h"
#include "core/profile/Remapping.h"
#include "tests/support/Paths.h"
#include "tests/support/Profiles.h"
#include "tests/support/RandomProfiles.h"

#include <QTest>

#include <random>

using namespace pgolens;
using namespace pgolens::test;

namespace {

QByteArray withBitFlipped(QByteArray bytes, std::mt19937& random) {
    char& byte = bytes[random() % bytes.size()];
    byte = static_cast<char>(byte ^ (1 << (random() % 8)));
    return bytes;
}

Expected<IndexedFile> parseIndexed(const std::string& bytes) {
    return readIndexed(llvm::MemoryBuffer::getMemBufferCopy(bytes), "file");
}

} // namespace

class BadProfilesTest : public QObject {
    Q_OBJECT

    Sandbox box_;

    QString errorFor(const QByteArray& content) {
        return loadError(box_.write("bad profile", content), {.binary = box_.stdPath("heap.exe")});
    }

    static void addFormats(const QStringList& files) {
        QTest::addColumn<QString>("file");
        for (const QString& file : files)
            QTest::newRow(qPrintable(file)) << file;
    }

private Q_SLOTS:
    void initTestCase() {
        box_.write(
            "a.c",
            "#include <unistd.h>\n#include <stdlib.h>\nint (*volatile call)(int) = abs; void* volatile "
            "kept;\n"
            "int main(int argc, char** argv) { kept = malloc(8); if (argc > 1) _exit(0); return call(0); }");
        box_.train({"a.c"}, "run");
        box_.trainMemProf({"a.c"}, "heap");
        for (const auto& [kind, name] : {std::pair(ProfileKind::Instr, "instr"),
                                         {ProfileKind::Sample, "samples"},
                                         {ProfileKind::MemProf, "memory"}}) {
            writeProfile(randomProfile(kind, 1), box_.path(name));
            writeProfile(randomProfile(kind, 1), box_.path(name) + ".txt", ProfileFormat::Text);
        }
        box_.must({"llvm-profdata-22", "merge", "--sample", "--binary", "samples", "-o", "samples.plain"});
    }

    void missingFilesAndFoldersAreNamed() {
        VERIFY_CONTAINS(loadError(box_.path("absent")), box_.path("absent") + ": cannot read it");
        VERIFY_CONTAINS(loadError(box_.path()), "folder");
        VERIFY_CONTAINS(loadError(box_.path("a.c")), "not a profile");
        VERIFY_CONTAINS(loadError(box_.path("run.exe")), "not a profile");
    }

    void aProgramThatLeavesEarlyWritesAnEmptyProfile() {
        box_.must({box_.path("run.exe"), "leave"}, {"LLVM_PROFILE_FILE=" + box_.path("early")});
        const QString message = loadError(box_.path("early"));
        QVERIFY2(message.endsWith("[empty-profile]") && message.contains("%c"), qPrintable(message));
    }

    void otherVersionsSayWhichLlvmReadsThem() {
        QByteArray raw = box_.read("run.raw");
        raw[8] = 8;
        VERIFY_CONTAINS(errorFor(raw), "LLVM 14 to 17");
        QVERIFY(errorFor(raw).endsWith("[format-version]"));
        QByteArray indexed = box_.read("run");
        indexed[8] = 99;
        VERIFY_CONTAINS(errorFor(indexed), "newer than 22");
        QVERIFY(errorFor(indexed).endsWith("[format-version]"));
    }

    void profilesOfOtherSortsAreNamed() {
        box_.write("contexts.yaml",
                   "Contexts:\n  - Guid: 1000\n    TotalRootEntryCount: 2\n    Counters: [1, 2]\n");
        box_.must({"llvm-ctxprof-util-22", "fromYAML", "--input=contexts.yaml", "--output=contexts"});
        VERIFY_CONTAINS(loadError(box_.path("contexts")), "contextual profile");
        VERIFY_CONTAINS(loadError(box_.path("contexts.yaml")), "contextual profile");
        for (const QString mode : {"debug-info", "binary"}) {
            box_.must({"clang-22", "-g", "-fprofile-generate", "-mllvm", "-profile-correlate=" + mode,
                       "-mllvm", "-disable-vp", "a.c", "-o", "lean"});
            box_.must({box_.path("lean")}, {"LLVM_PROFILE_FILE=" + box_.path(mode)});
            VERIFY_CONTAINS(loadError(box_.path(mode)), "needs correlation");
        }
    }

    void cutFilesAreCalledTruncated_data() {
        addFormats({"run.raw", "instr", "samples", "samples.plain", "heap.raw", "memory"});
    }

    void cutFilesAreCalledTruncated() {
        QFETCH(QString, file);
        const QByteArray whole = box_.read(file);
        for (const qsizetype size :
             {qsizetype(3), qsizetype(20), qsizetype(130), whole.size() / 2, whole.size() - 8}) {
            const QString message = errorFor(whole.left(size));
            QVERIFY2(message.startsWith(box_.path("bad profile")) && message.endsWith("[truncated]"),
                     qPrintable(QString::number(size) + ": " + message));
        }
    }

    void flippedBitsGiveAProfileOrAnError_data() {
        addFormats({"run.raw", "instr.txt", "samples", "samples.plain", "samples.txt", "heap.raw", "memory",
                    "memory.txt"});
    }

    void flippedBitsGiveAProfileOrAnError() {
        QFETCH(QString, file);
        std::mt19937 random(1);
        for (int round = 0; round < 6; ++round) {
            const QString message = errorFor(withBitFlipped(box_.read(file), random));
            QVERIFY2(message.isEmpty() || message.startsWith(box_.path("bad profile") + ": "),
                     qPrintable(message));
        }
    }

    void aCrashOfLlvmsReaderIsPutDownToTheFile() {
        // The offset of the MemProf section then points far outside.
        QByteArray bytes = box_.read("memory");
        bytes[45] = 1;
        // The address sanitizer has memory there, in which the reader finds no version that it knows.
        VERIFY_CONTAINS(errorFor(bytes), LLVM_ADDRESS_SANITIZER_BUILD ? "bad profile: " : "damaged");
    }

    void ourIndexedReaderStaysInBounds() {
        InstrProfile instr = *randomProfile(ProfileKind::Instr, 2).instr;
        instr.binaryIds = {{1, 2, 3}};
        instr.temporalTraces = {{2, {guidOf("local0")}}};
        const std::string whole = writeIndexed(instr);
        for (std::size_t size = 0; size < whole.size(); size += 7)
            QVERIFY(messageOf(parseIndexed(whole.substr(0, size))).endsWith("[truncated]"));
        std::mt19937 random(2);
        int refused = 0;
        for (int round = 0; round < 1500; ++round) {
            Expected<IndexedFile> file =
                parseIndexed(withBitFlipped(QByteArray::fromStdString(whole), random).toStdString());
            if (!file) {
                VERIFY_CONTAINS(messageOf(std::move(file)), "file: ");
                ++refused;
                continue;
            }
            const InstrRecords& records = *file->instr->records;
            for (std::size_t index = 0; index < records.size(); ++index) {
                const InstrRecord record = records.record(index);
                QCOMPARE(records.headline(index).weight, weightOfCounters(record.counters));
                for (const std::size_t found : records.find(record.key.text()))
                    QVERIFY(records.headline(found).key == record.key.text());
            }
        }
        QVERIFY(refused > 100);
    }

    void aWorkersProfileIsNotTrusted() {
        must(writeTransfer(*randomProfile(ProfileKind::Sample, 3).sample, box_.stdPath("transfer")));
        const std::string whole = box_.read("transfer").toStdString();
        QCOMPARE(messageOf(parseTransfer<SampleProfile>(whole)), "");
        for (std::size_t size = 0; size < whole.size(); size += 11)
            VERIFY_CONTAINS(messageOf(parseTransfer<SampleProfile>(whole.substr(0, size))), "worker");
    }

    void textAsUsersSaveItGivesTheSameProfile_data() {
        addFormats({"instr.txt", "samples.txt", "memory.txt"});
    }

    void textAsUsersSaveItGivesTheSameProfile() {
        QFETCH(QString, file);
        const QByteArray messy =
            "\xEF\xBB\xBF\r\n \r\n" + box_.read(file).trimmed().replace("\n", " \r\n\t\r\n");
        QVERIFY(haveSameContent(*readProfile(box_.write("données 100%/my profile.bin", messy)),
                                *readProfile(box_.path(file))));
    }

    void mistakesInTextNameTheirLine() {
        VERIFY_CONTAINS(errorFor("main:10:1\n 1: 5\n x: 5\n"), "line 3");
        VERIFY_CONTAINS(errorFor("---\nHeapProfileRecords:\n  - GUID: main\n    Sites: []\n"), "line 4");
        VERIFY_CONTAINS(errorFor(":ir\nmain\n5\n3\n1\n"), "[truncated]");
    }

    void nestingHasLimits() {
        const auto nested = [](std::size_t depth) {
            QByteArray text = "f:1:1\n";
            for (std::size_t level = 1; level <= depth; ++level)
                text += QByteArray(level, ' ') + "1: f:1\n";
            return text + QByteArray(depth + 1, ' ') + "1: 1 g:1\n";
        };
        QCOMPARE(errorFor(nested(maxProfileInlineDepth)), "");
        VERIFY_CONTAINS(errorFor(nested(maxProfileInlineDepth + 1)),
                        "depth of inlining is beyond the limit of 512");

        const auto context = [](std::size_t length) {
            return '[' + QByteArray("f:1 @ ").repeated(length - 1) + "g]:1:1\n 1: 1\n";
        };
        QCOMPARE(errorFor(context(maxContextLength)), "");
        VERIFY_CONTAINS(errorFor(context(maxContextLength + 1)), "beyond the limit of 4,096");

        const QByteArray site = "HeapProfileRecords:\n- GUID: f\n  CallSites:\n  - Frames:";
        const QByteArray frame = "\n    - { Function: f, LineOffset: 1, Column: 1, IsInlineFrame: false }";
        VERIFY_CONTAINS(errorFor(site + frame.repeated(maxContextLength + 1)), "beyond the limit of 4,096");
        VERIFY_CONTAINS(errorFor(site + " []"), "no frames");
    }

    void hugeNestingAndSizesAreRefusedUnderACap() {
        // A plain binary profile: its version, a summary, the name "f", and a record that nests without end.
        const QByteArray deep = QByteArray::fromHex("ffe5d0b1f4c994a853 67 010101010100 016600 0100") +
                                QByteArray::fromHex("010001010000").repeated(300'000) +
                                QByteArray::fromHex("010000");
        const QByteArray longContext = '[' + QByteArray("f:1 @ ").repeated(300'000) + "g]:1:1\n 1: 1\n";
        QStringList capped = {"prlimit", "--cpu=10", buildPath("bin/pgolens"), "merge", "huge", "-o", "out"};
        // The address sanitizer reserves terabytes.
        if (!LLVM_ADDRESS_SANITIZER_BUILD)
            capped.insert(1, "--data=400000000");
        for (const QByteArray& content : {deep, longContext, QByteArray(":ir\nf\n1\n4000000000000\n1\n"),
                                          "HeapProfileRecords: " + QByteArray(200'000, '[')}) {
            box_.write("huge", content);
            const Run run = box_.run(capped);
            QCOMPARE(run.status, 2);
            VERIFY_CONTAINS(run.err, "huge: ");
            // The sanitizer ends a worker itself, in its own words.
            if (!LLVM_ADDRESS_SANITIZER_BUILD)
                VERIFY_CONTAINS(run.err, QRegularExpression("beyond the limit|damaged"));
        }
    }

    void aWrongProgramIsNamed() {
        for (const char* file : {"heap.raw", "memory"})
            for (const char* binary : {"absent", "a.c", "."})
                QVERIFY(loadError(box_.path(file), {.binary = box_.stdPath(binary)})
                            .startsWith(box_.path(binary) + ": "));
    }

    void badRemappingFilesAreNamed() {
        const auto errorOf = [&](const QByteArray& content) {
            return messageOf(Remapping::read(box_.write("remap", content).toStdString()));
        };
        QCOMPARE(errorOf("# Nothing was renamed.\n"), "");
        VERIFY_CONTAINS(errorOf(""), box_.path("remap") + ": the remapping file is empty");
        VERIFY_CONTAINS(errorOf("name 1a 1b\nname 3ol"),
                        box_.path("remap") + ": line 2 is no symbol remapping");
        QVERIFY(!errorOf("\x1b[2J 1a 1b").contains('\x1b'));
        VERIFY_CONTAINS(messageOf(Remapping::read(box_.stdPath())), "folder");
    }

    void aFailedWriteLeavesTheOldOutput() {
        for (const char* input : {"instr", "samples", "memory"}) {
            box_.write("small/out", "old");
            const Run run = box_.run(
                {"prlimit", "--fsize=600", buildPath("bin/pgolens"), "merge", input, "-o", "small/out"});
            QCOMPARE(run.status, 2);
            VERIFY_CONTAINS(run.err, "cannot write it");
            QCOMPARE(box_.read("small/out"), "old");
            QCOMPARE(QDir(box_.path("small")).entryList(QDir::Files | QDir::Hidden), QStringList{"out"});
        }
    }

    void aFullDiskIsAnError() {
        Job job;
        for (const ProfileKind kind : {ProfileKind::Instr, ProfileKind::Sample})
            VERIFY_CONTAINS(
                messageOf(saveProfile(randomProfile(kind, 1), "/dev/full", ProfileFormat::Binary, job)),
                "/dev/full: cannot write it");
    }
};

QTEST_GUILESS_MAIN(BadProfilesTest)
#include "BadProfilesTest.moc"
