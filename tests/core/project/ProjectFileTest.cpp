#include "core/project/ProjectFile.h"

#include "tests/support/Paths.h"
#include "tests/support/Sandbox.h"

#include <QDir>
#include <QRandomGenerator>
#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

class ProjectFileTest : public QObject {
    Q_OBJECT
    Sandbox box_;
    /// Every field of version 1. Later versions must still read it.
    const QByteArray versionOne = box_.read(sourcePath("tests/core/project/data/version1.pgolens"));

    Expected<Project> read(const QByteArray& text, const QString& name = "pgo/work.pgolens") {
        return readProject(box_.write(name, text).toStdString());
    }
    QByteArray written(const Project& project) {
        QDir(box_.path()).mkdir("pgo");
        must(writeProject(project, box_.stdPath("pgo/out")));
        return box_.read("pgo/out");
    }

private Q_SLOTS:
    void versionOneIsReadAndWrittenBack() {
        const Project project = must(read(versionOne));
        QCOMPARE(project.inputs.code,
                 (std::vector{box_.stdPath("build/ir"), box_.stdPath("pgo/café au lait.ll")}));
        QCOMPARE(project.inputs.codeOptions.clang, box_.stdPath("pgo/clang"));
        QCOMPARE(project.inputs.codeOptions.include, std::vector<std::string>{"src/*"});
        QCOMPARE(project.inputs.profileOptions.kind, ProfileKind::MemProf);
        QCOMPARE(project.inputs.matchOptions.hotDensity, 1000);
        const Decisions decisions = {{{{ProfileKind::Instr, "a.c;parse"},
                                       {Verdict::Accepted, "b.c;parse_all", {{"block 1f", "block 2e"}}}},
                                      {{ProfileKind::MemProf, "18446744073709551615"}, {Verdict::Ignored}}},
                                     {"hash_body"}};
        QVERIFY(project.decisions == decisions);
        QCOMPARE(written(project), versionOne);
    }

    void textAsEditorsSaveItReadsTheSame() {
        const QByteArray text = "\xEF\xBB\xBF\r\n" + QByteArray(versionOne).replace("\n", "\r\n\r\n");
        QCOMPARE(written(must(read(text, "pgo/work.txt"))), versionOne);
    }

    void pathsHoldThroughALinkedFolder() {
        box_.write("deep/down/keep", "");
        QVERIFY(QFile::link(box_.path("deep/down"), box_.path("link")));
        Project project;
        project.inputs.code = {box_.stdPath("a.ll")};
        project.inputs.codeOptions.clang = "clang-22";
        must(writeProject(project, box_.stdPath("link/work")));
        VERIFY_CONTAINS(box_.read("link/work"), "\"../../a.ll\"");
        const Inputs inputs = must(readProject(box_.stdPath("link/work"))).inputs;
        QCOMPARE(inputs.code, project.inputs.code);
        QCOMPARE(inputs.codeOptions.clang, "clang-22");
    }

    void anyNamesComeBack() {
        QRandomGenerator random(7);
        const auto text = [&random] {
            const QString letters = "a\"\\\n\r\t{[,;\x01 é漢";
            QString result;
            for (int left = random.bounded(1, 9); left > 0; --left)
                result += letters[random.bounded(letters.size())];
            return result.toStdString();
        };
        Project project;
        for (int index = 0; index < 200; ++index) {
            project.decisions.repairs[{ProfileKind(random.bounded(6)), text()}] = {
                Verdict(random.bounded(4)), text(), {{text(), text()}}};
            project.decisions.keptApart.insert(text());
        }
        QVERIFY(must(read(written(project))).decisions == project.decisions);
    }

    void mergingKeepsTheChangesOfBothSides() {
        const auto decisions = [](const std::map<std::string, Verdict>& verdicts,
                                  std::set<std::string> apart) {
            Decisions result = {.keptApart = std::move(apart)};
            for (const auto& [record, verdict] : verdicts)
                result.repairs[{ProfileKind::Instr, record}].verdict = verdict;
            return result;
        };
        using enum Verdict;
        const Decisions base = decisions(
            {{"both", Accepted}, {"we drop", Accepted}, {"they drop", Accepted}, {"they change", Accepted}},
            {"a", "b"});
        const Decisions ours = decisions(
            {{"both", Rejected}, {"they drop", Accepted}, {"they change", Accepted}, {"we add", Ignored}},
            {"b", "c"});
        const Decisions theirs = decisions(
            {{"both", Ignored}, {"we drop", Accepted}, {"they change", Rejected}, {"they add", Ignored}},
            {"a", "d"});
        QVERIFY(
            mergeDecisions(base, ours, theirs) ==
            decisions(
                {{"both", Rejected}, {"they change", Rejected}, {"we add", Ignored}, {"they add", Ignored}},
                {"c", "d"}));
    }

    void faultsAreNamed_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("message");
        const auto add = [](const QByteArray& text, const char* message) {
            QTest::newRow(message) << text << QString(message);
        };
        const auto edited = [this](const char* from, const char* to) {
            return QByteArray(versionOne).replace(from, to);
        };
        add("", "this is not a pgolens project");
        add(R"({"pgolens": 2, "future": []})", "has format version 2");
        add(R"({"pgolens": "one"})", "must be the version");
        add(R"({"pgolens": 1, "inputs": )" + QByteArray(1'000'000, '['), "nested more than");
        add(R"({"pgolens": 1, "decisions": [7]})", "in decision 1: it is not an object");
        add(edited("verdict", "verdikt"), "in decision 1: 'verdikt' is unknown");
        add(edited("ignored", "maybe"), "in decision 2: 'verdict' must be open");
        add(edited(": 5", ": 500"), "'misexpect_tolerance' must be a whole number from 0 to 100");
        add(edited("\"s\"", "\"fast\""), "'opt_level' must be");
        add(edited("\"train.profdata\"", "3"), "'profiles' must be a list of texts");
        add(edited("memprof", "instr").replace("18446744073709551615", "a.c;parse"), "two decisions on a.c");
    }
    void faultsAreNamed() {
        QFETCH(QByteArray, text);
        QFETCH(QString, message);
        const QString actual = messageOf(read(text));
        VERIFY_CONTAINS(actual, box_.path("pgo/work.pgolens") + ": ");
        VERIFY_CONTAINS(actual, message);
    }

    void everyTruncationIsRefused() {
        for (qsizetype size = 0; size < versionOne.trimmed().size(); size += 3)
            QVERIFY(!messageOf(read(versionOne.left(size))).isEmpty());
    }

    void nameThatJsonCannotHoldKeepsTheOldFile() {
        box_.write("kept", versionOne);
        Project project;
        project.decisions.keptApart = {"caf\xE9"};
        VERIFY_CONTAINS(messageOf(writeProject(project, box_.stdPath("kept"))), "not valid UTF-8");
        QCOMPARE(box_.read("kept"), versionOne);
    }
};

QTEST_GUILESS_MAIN(ProjectFileTest)
#include "ProjectFileTest.moc"
