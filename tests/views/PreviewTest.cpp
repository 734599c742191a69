#include "tests/support/Code.h"
#include "views/explorer/Explorer.h"

#include <QSignalSpy>
#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

namespace {

constexpr int patienceMs = 60'000;

State stateOf(const Explorer& explorer, const char* function) {
    const FunctionId id = explorer.match() ? explorer.functionIndex()->find(guidOf(function)) : FunctionId();
    return id ? (*explorer.match())[id].state : State::Unprofiled;
}

} // namespace

class PreviewTest : public QObject {
    Q_OBJECT
    Sandbox box_;
    const QStringList names_ = {"light", "main", "heavy"};

    Inputs inputs() const {
        return {.code = {box_.stdPath("db.json")},
                .profiles = {box_.stdPath("a.profdata")},
                .codeOptions = {.useCache = false}};
    }

    void allowUnits(int count) const { box_.write("allowed", QByteArray::number(count)); }

private Q_SLOTS:
    void initTestCase() {
        Runner::setParallelism(1);
        const QByteArray padding(999, ' ');
        box_.write("light.c", "int light(int x) { return x % 2; }\nint gone(void) { return 1; }" + padding);
        box_.write("heavy.c", "volatile int s;\nvoid heavy(int n) { while (n--) if (n % 3) s++; }\n");
        box_.write("main.c", "#include \"all.h\"\nint main(void) { for (int i = 0; i < 9; i++) WORK; }\n");
        box_.write("all.h", "int light(int);\nvoid heavy(int);\n#define WORK heavy(9999 + light(i))\n");
        box_.train({"light.c", "heavy.c", "main.c"}, "a.profdata");
        box_.write("light.c",
                   "volatile int t;\nint light(int x) { if (x > 5) t++; return x % 2; }" + padding);

        // It waits until the test allows one more unit.
        const QString compiler = box_.write("clang-waiting", R"sh(#!/bin/sh
echo >> begun
while [ "$(wc -l < begun)" -gt "$(cat allowed || echo 0)" ]; do sleep 0.05; done
exec clang-22 "$@"
)sh");
        QFile::setPermissions(compiler, QFile::ReadOwner | QFile::ExeOwner);
        QList<QStringList> commands;
        for (const QString& name : names_)
            commands << QStringList{compiler, "-O2", "-c", name + ".c"};
        writeDatabase(box_, "db.json", commands);
    }

    void init() {
        box_.write("begun", {});
        allowUnits(0);
    }

    void statesFillInHeaviestFirst() {
        Explorer explorer;
        const QSignalSpy loaded(&explorer, &Explorer::loaded);
        explorer.open(inputs());
        QTRY_VERIFY_WITH_TIMEOUT(explorer.isPreviewing(), patienceMs);
        const std::uint64_t total = explorer.match()->weights.total();
        QCOMPARE(explorer.match()->weights[State::Unknown], total);
        explorer.select({.function = explorer.functionIndex()->find(guidOf("light"))});

        allowUnits(1);
        QTRY_COMPARE_WITH_TIMEOUT(stateOf(explorer, "heavy"), State::Matched, patienceMs);
        QCOMPARE(stateOf(explorer, "light"), State::Unknown);
        QCOMPARE(stateOf(explorer, "gone"), State::Unknown);
        QCOMPARE(explorer.match()->weights.lost(), 0U);
        QCOMPARE(explorer.match()->weights.total(), total);
        VERIFY_CONTAINS(QString::fromStdString(explorer.analysis()->health), "After 1 unit");
        QVERIFY(!whyNotMatchable(*explorer.match()).empty() && loaded.isEmpty());

        allowUnits(99);
        QTRY_COMPARE_WITH_TIMEOUT(loaded.size(), 1, patienceMs);
        QVERIFY(!explorer.isPreviewing() && explorer.analysis()->recoverer);
        QCOMPARE(stateOf(explorer, "gone"), State::Orphan);
        QCOMPARE(explorer.match()->weights[State::Unknown], 0U);
        QCOMPARE(explorer.selectedFunction()->name, Name("light"));
    }

    void reloadingAPreviewKeepsItsProject() {
        Explorer explorer;
        const QSignalSpy loaded(&explorer, &Explorer::loaded);
        const Decisions decisions = {.keptApart = {"light"}};
        explorer.open(inputs(), decisions, "work.pgolens");
        QTRY_VERIFY_WITH_TIMEOUT(explorer.isPreviewing(), patienceMs);
        explorer.changeInputs(explorer.inputs());
        allowUnits(99);
        QTRY_COMPARE_WITH_TIMEOUT(loaded.size(), 1, patienceMs);
        QVERIFY(explorer.decisions() == decisions);
        QCOMPARE(explorer.projectPath(), "work.pgolens");
    }

    void cancellingBringsBackWhatWasOpen() {
        Explorer explorer;
        const QSignalSpy loaded(&explorer, &Explorer::loaded);
        explorer.open({.profiles = inputs().profiles});
        QTRY_COMPARE_WITH_TIMEOUT(loaded.size(), 1, patienceMs);
        const std::shared_ptr<const Analysis> before = explorer.analysis();
        explorer.changeInputs(inputs());
        QTRY_VERIFY_WITH_TIMEOUT(explorer.isPreviewing(), patienceMs);
        explorer.loader().cancel();
        QTRY_VERIFY(!explorer.isPreviewing());
        QCOMPARE(explorer.analysis(), before);
        QVERIFY(explorer.inputs().code.empty());
    }
};

QTEST_MAIN(PreviewTest)
#include "PreviewTest.moc"
