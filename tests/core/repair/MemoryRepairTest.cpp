#include "tests/support/ContextIds.h"
#include "tests/support/TwoRevisions.h"

#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

namespace {

const QByteArray trained = R"(#define APART __attribute__((noinline))
char* volatile kept;
namespace pool {
static inline char* wrapper(int size) { return new char[size]; }
APART char* make(int size) {
    return wrapper(size);
}
}
APART void small() {
    kept = pool::make(8);
}
APART void large() {
    kept = pool::make(4000);
    kept = new char[70];
}
int main() {
    small();
    large();
}
)";

QByteArray edited(const QByteArray& from, const QByteArray& to) {
    return QByteArray(trained).replace(from, to);
}

QSet<QString> matchedIds(const TwoRevisions& box, const QString& profile) {
    return contextIdsIn(box.clang(printsMemProfMatches + QStringList{"-fmemory-profile-use=" + profile}).err);
}

} // namespace

class MemoryRepairTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void clangMatchesWhatItDoesAfterNewTraining_data() {
        QTest::addColumn<QByteArray>("today");
        QTest::addColumn<bool>("needsBaseline");
        QTest::newRow("moved lines") << edited("{\n", "{\n\n\n") << false;
        QTest::newRow("moved columns") << edited("    ", "\t") << false;
        QTest::newRow("renamed namespace") << edited("pool", "arena") << true;
        QTest::newRow("swapped calls")
            << edited("    small();\n    large();", "    large();\n    small();") << false;
        QTest::newRow("new wrapper")
            << edited("return wrapper", "return outer")
                   .replace("APART char* make",
                            "static inline char* outer(int size) { return wrapper(size); }\nAPART char* make")
            << true;
        QTest::newRow("calls in a new helper")
            << edited("APART void large() {", "APART void part() {")
                   .replace("int main",
                            "APART void large() {\n    kept = 0;\n    part();\n    kept = 0;\n}\nint main")
            << true;
        QTest::newRow("lost wrapper") << edited("return wrapper(size)", "return new char[size]") << true;
    }
    void clangMatchesWhatItDoesAfterNewTraining() {
        QFETCH(QByteArray, today);
        QFETCH(bool, needsBaseline);
        const TwoRevisions box("a.cpp", trained, today);
        box.trainBoth(ProfileKind::MemProf);
        const QSet<QString> fresh = matchedIds(box, "new.prof");
        QCOMPARE(fresh.size(), 3);
        QVERIFY(matchedIds(box, "old.prof") != fresh);
        QCOMPARE(box.repair().status, 0);
        QCOMPARE(matchedIds(box, "repaired.prof"), fresh);
        if (!needsBaseline) {
            QCOMPARE(box.repair({}).status, 0);
            QCOMPARE(matchedIds(box, "repaired.prof"), fresh);
        }
    }

    void aFreshProfileStaysAsItIs() {
        const TwoRevisions box("a.cpp", trained, trained);
        box.trainBoth(ProfileKind::MemProf);
        for (const bool hasBaseline : {false, true}) {
            const Analysis analysis = box.analysis(hasBaseline);
            QCOMPARE(analysis.recoverer->repair({}, {}).memory, analysis.match().profile->memory);
        }
    }
};

QTEST_GUILESS_MAIN(MemoryRepairTest)
#include "MemoryRepairTest.moc"
