#include "tests/fuzz/Readers.h"

#include "tests/support/Paths.h"

#include <QDir>
#include <QRandomGenerator>
#include <QTest>

using namespace pgolens::test;

/// Keeps the fuzz targets working, and replays what they have found.
class ReadersTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void initTestCase_data() {
        QTest::addColumn<int>("index");
        for (const auto& [index, reader] : llvm::enumerate(readers()))
            QTest::newRow(reader.name.str().c_str()) << static_cast<int>(index);
    }

    void takesItsSeedsAndSurvivesTheirDamage() {
        QFETCH_GLOBAL(int, index);
        const Reader& reader = readers()[index];
        QRandomGenerator random(7);
        for (const std::string& seed : reader.seeds()) {
            QVERIFY(reader.accepts(seed));
            int refused = 0;
            for (int trial = 0; trial < 100; ++trial) {
                std::string flipped = seed;
                const int place = random.bounded(static_cast<int>(seed.size()));
                flipped[place] ^= 1 << random.bounded(8);
                refused += !reader.accepts(flipped) + !reader.accepts(seed.substr(0, place));
            }
            QVERIFY(refused > 0);
        }
    }

    /// A find's name ends in ".valid" if it is to be accepted.
    void replaysFinds() {
        QFETCH_GLOBAL(int, index);
        const Reader& reader = readers()[index];
        const QDir folder(sourcePath("tests/fuzz/data/") + reader.name.str().c_str());
        for (const QString& name : folder.entryList(QDir::Files)) {
            QFile file(folder.filePath(name));
            QVERIFY(file.open(QFile::ReadOnly));
            QVERIFY2(reader.accepts(file.readAll().toStdString()) == name.endsWith(".valid"),
                     qPrintable(name));
        }
    }
};

QTEST_GUILESS_MAIN(ReadersTest)
#include "ReadersTest.moc"
