#include "core/load/ProfileFiles.h"
#include "tests/support/Paths.h"
#include "tests/support/Profiles.h"
#include "tests/support/Sandbox.h"

#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

/// Profiles that others made: the corpus's, and those of LLVM's own tests.
class SharedProfilesTest : public QObject {
    Q_OBJECT

    /// llvm-profdata must find the same in our copy as in the file, and we must read the copy back.
    static void checkCopy(const QString& path, const Profile& profile) {
        const Sandbox box;
        writeProfile(profile, box.path("copy"));
        const bool isSample = profile.sample != nullptr;
        if (!profile.memory)
            QCOMPARE(llvmText(box, {box.path("copy")}, isSample), llvmText(box, {path}, isSample));
        const std::shared_ptr<const Profile> copy = readProfile(box.path("copy"));
        QVERIFY(copy->kinds() == profile.kinds());
        for (const ProfileKind kind : profile.kinds())
            QCOMPARE(digestOf(*copy, kind), digestOf(profile, kind));
        if (profile.memory)
            QVERIFY(copy->memory->records == profile.memory->records);
    }

private Q_SLOTS:
    void initTestCase() { SKIP_WITHOUT_SHARED_DATA(); }

    void corpusProfilesSurviveWriting_data() {
        QTest::addColumn<QString>("file");
        for (const char* file :
             {"instr.profdata", "sample.prof", "probe.prof", "cs.prof", "memprof.profdata"})
            QTest::newRow(file) << QString(file);
    }

    void corpusProfilesSurviveWriting() {
        QFETCH(QString, file);
        const QString path = corpusPath("boost", "old/" + file);
        const std::shared_ptr<const Profile> profile = readProfile(path);
        QCOMPARE(QString::fromStdString(kindName(profile->kinds().front()).str()), file.section('.', 0, 0));
        checkCopy(path, *profile);
    }

    void llvmProfilesLoadWhereLlvmReadsThem_data() {
        QTest::addColumn<QString>("kind");
        QFile index(sharedPath("llvm-tests/INDEX.tsv"));
        QVERIFY(index.open(QIODevice::ReadOnly));
        index.readLine();
        std::map<QString, QString> kinds;
        while (!index.atEnd()) {
            const QStringList row = QString(index.readLine()).split('\t');
            kinds[row[1]] = row[2];
        }
        for (const auto& [file, kind] : kinds)
            QTest::newRow(qPrintable(file)) << kind;
    }

    void llvmProfilesLoadWhereLlvmReadsThem() {
        QFETCH(QString, kind);
        const QString path = sharedPath(QString("llvm-tests/") + QTest::currentDataTag());
        const bool isSample = kind != "instr" && kind != "memprof";
        Job job;
        auto profile = loadProfile(path.toStdString(), {}, job);
        if (!profile) {
            const QString message = messageOf(std::move(profile));
            VERIFY_CONTAINS(message, path + ": ");
            QVERIFY2(!message.contains("worker"), qPrintable(message));
            const Sandbox box;
            const Run llvm =
                box.run({"llvm-profdata-22", "merge", isSample ? "--sample" : "--instr", path, "-o", "out"});
            // LLVM passes over an empty file in silence.
            QVERIFY2(llvm.status != 0 || message.endsWith("[empty-profile]"), qPrintable(message));
            return;
        }
        QCOMPARE((*profile)->sample != nullptr, isSample);
        checkCopy(path, **profile);
    }
};

QTEST_GUILESS_MAIN(SharedProfilesTest)
#include "SharedProfilesTest.moc"
