// Qt's moc does not know raw strings. After one with an odd quote it may miss a class's cases, and their
// program then passes without running them.

#include "tests/support/Paths.h"
#include "tests/support/Sandbox.h"

#include <QDirIterator>
#include <QRegularExpression>
#include <QTest>

using namespace pgolens::test;

namespace {

/// As a test program lists them, without the functions that only set cases up.
QStringList casesIn(const QString& source) {
    static const QRegularExpression slot(
        "^    void (?!(?:init|cleanup)(?:TestCase)?\\b|\\w+_data\\b)(\\w+\\(\\))",
        QRegularExpression::MultilineOption);
    QStringList cases;
    for (const QRegularExpressionMatch& match : slot.globalMatch(source.section("\nprivate Q_SLOTS:", 1)))
        cases << match.captured(1);
    return cases;
}

} // namespace

class SuiteTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyCaseIsRun_data() {
        QTest::addColumn<QString>("file");
        for (QDirIterator files(sourcePath("tests"), {"*Test.cpp"}, QDir::Files,
                                QDirIterator::Subdirectories);
             files.hasNext();) {
            const QFileInfo file = files.nextFileInfo();
            QTest::newRow(qPrintable(file.baseName())) << file.filePath();
        }
    }
    void everyCaseIsRun() {
        QFETCH(QString, file);
        const Sandbox box;
        const QStringList written = casesIn(box.read(file));
        QVERIFY(!written.empty());
        const Run listed = box.must({buildPath("tests/" + QFileInfo(file).baseName()), "-functions"});
        QCOMPARE(listed.out.split('\n', Qt::SkipEmptyParts), written);
    }
};

QTEST_GUILESS_MAIN(SuiteTest)
#include "SuiteTest.moc"
