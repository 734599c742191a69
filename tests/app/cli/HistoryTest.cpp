#include "tests/support/GitProject.h"
#include "tests/support/Paths.h"

#include <QJsonArray>
#include <QRegularExpression>
#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

namespace {

QStringList valuesOf(const QJsonValue& list, const QString& field) {
    QStringList values;
    for (const QJsonValue item : list.toArray())
        values += item[field].toVariant().toString();
    return values;
}

} // namespace

class HistoryTest : public QObject {
    Q_OBJECT

    GitProject project_;
    const QStringList inputs_ = {"shop/build", "-p", "app.profdata", "--baseline", "git:trained"};
    QStringList commits_;

    /// The sum of a function's counters, as llvm-profdata shows them.
    qint64 weightOf(const QString& function) const {
        const QString text =
            project_.must({"llvm-profdata-22", "show", "--counts", "--function=" + function, "app.profdata"})
                .out;
        qint64 sum = 0;
        for (const QString& count :
             QRegularExpression(R"(Block counts: \[(.*)\])").match(text).captured(1).split(", "))
            sum += count.toLongLong();
        return sum;
    }

    Run since(const QString& revision, const QStringList& options) const {
        return project_.pgolens(QStringList{"report", "--since", revision} + inputs_ + options);
    }

private Q_SLOTS:
    void initTestCase() {
        project_.trainProgram();
        project_.snapshot();
        project_.write("shop/README", "A shop.\n");
        commits_ += project_.commit("Describe it");
        project_.git({"checkout", "-q", "-b", "side"});
        project_.editMix();
        project_.commit("Check the sum");
        project_.git({"checkout", "-q", "main"});
        project_.git({"merge", "-q", "--no-ff", "-m", "Merge <side> | *now*", "side"});
        commits_ += project_.git({"rev-parse", "HEAD"});
        project_.edit("src/scale.c", "return 0;", "return 0");
        commits_ += project_.commit("Break it");
        project_.edit("src/scale.c", "return 0", "return 0;");
        project_.editScale();
        commits_ += project_.commit("Mend it, and edit a macro");
        project_.edit("src/tally.c", "int tally", "// Counts.\nint tally");
        commits_ += project_.commit("Add a comment");
    }

    void eachCommitHasItsCost() {
        const Run run = project_.pgolens(QStringList{"history", "--format", "json"} + inputs_);
        QVERIFY2(run.status == 0, qPrintable(run.err));
        const QJsonValue commits = run.json()["commits"];
        QCOMPARE(valuesOf(commits, "commit"), commits_);
        QCOMPARE(valuesOf(commits, "new_loss").join(' '),
                 QString("0 %1 0 %2 0").arg(weightOf("mix")).arg(weightOf("scale")));
        QCOMPARE(valuesOf(commits, "failed").join(','), ",,true,,");
        VERIFY_CONTAINS(commits[2]["error"].toString(), "src/scale.c:6");

        const QJsonValue mix = commits[1]["functions"][0];
        QCOMPARE(mix["name"], "mix");
        QCOMPARE(mix["file"], "src/main.c");
        QCOMPARE(mix["line"], 9);
        QCOMPARE(mix["recovered"], mix["new_loss"]);
        QCOMPARE(valuesOf(mix["lines"], "text"), (QStringList{"if (sum == -1)", "sink = 9;"}));
        const QJsonValue scale = commits[3]["functions"][0];
        QCOMPARE(scale["file"], "include/limit.h");
        QCOMPARE(scale["line"], 3);

        const QJsonObject today =
            project_.pgolens(QStringList{"report", "--format", "json"} + inputs_).json();
        QCOMPARE(commits[4]["weight"], today["weight"]);
        QCOMPARE(commits[4]["repair"], today["repair"]);
    }

    void onlyChangedUnitsAreReadAgain() {
        project_.write("clang", "#!/bin/sh\nfor word; do case $word in *.c) echo ${word##*/} >> " +
                                    project_.path("log").toUtf8() + "; esac; done\nexec clang-22 \"$@\"\n");
        project_.must({"chmod", "+x", "clang"});
        const auto readings = [&](const QString& last) {
            project_.write("log", "");
            project_.pgolens(
                QStringList{"history", "--no-cache", "--clang", project_.path("clang"), "--to", last} +
                inputs_);
            return std::pair(project_.read("log").count("main.c"), project_.read("log").count("tally.c"));
        };
        const auto [mainAtFirst, tallyAtFirst] = readings("trained");
        const auto [mainLater, tallyLater] = readings(commits_[2]);
        QCOMPARE_GT(tallyAtFirst, 0);
        QCOMPARE(tallyLater, tallyAtFirst);
        QCOMPARE_GT(mainLater, mainAtFirst);
    }

    void lastLineSaysWhetherToTrain() {
        const auto lastLine = [&](const QStringList& arguments) {
            const Run run = project_.pgolens(QStringList("history") + arguments);
            return (run.out + run.err).trimmed().section('\n', -1).trimmed();
        };
        QCOMPARE(lastLine(inputs_ + QStringList{"--to", commits_[0]}),
                 "No need to train again: the compiler takes all of the profile.");
        VERIFY_CONTAINS(lastLine(inputs_ + QStringList{"--to", commits_[2]}),
                        "the last commit does not compile");
        // The snapshot knows its commit.
        VERIFY_CONTAINS(lastLine({"shop/build", "-p", "app.profdata", "--baseline", "app.pgosnap"}),
                        "No need to train again if you repair");

        project_.git({"checkout", "-q", "-b", "rewrite"});
        project_.write("shop/src/main.c", "volatile int sink;\nint main(void) { return 0; }\n");
        project_.commit("Rewrite it");
        project_.git({"checkout", "-q", "main"});
        VERIFY_CONTAINS(lastLine(inputs_ + QStringList{"--to", "rewrite"}),
                        "Train again: repair finds no place for");
    }

    void snapshotOfEditedFilesNamesNoCommit() {
        project_.edit("include/limit.h", "extern", "\nextern");
        project_.snapshot("edited.pgosnap");
        project_.git({"checkout", "-q", "."});
        VERIFY_CONTAINS(
            project_.pgolens({"history", "shop/build", "-p", "app.profdata", "--baseline", "edited.pgosnap"})
                .err,
            "does not say which commit was trained");
    }

    void gateBlamesOnlyTheChange() {
        const QStringList gate = {"--fail-new-loss-over", "0", "--format", "json"};
        const Run innocent = since("HEAD~1", gate);
        QVERIFY2(innocent.status == 0, qPrintable(innocent.err));
        QCOMPARE(innocent.json()["since"].toObject()["commit"], commits_[3]);
        QCOMPARE(innocent.json()["since"].toObject()["new_loss"], 0);

        project_.editStep();
        const Run guilty = since("HEAD", gate);
        const Run comment = since(
            "HEAD", {"--format", "markdown", "--fail-new-loss-over", "50", "--fail-estimated-over", "99"});
        project_.git({"checkout", "-q", "."});
        QCOMPARE(guilty.status, 1);
        QCOMPARE(guilty.json()["since"].toObject()["new_loss"], weightOf("step"));
        QCOMPARE(valuesOf(guilty.json()["since"].toObject()["functions"], "name"), QStringList{"step"});
        QCOMPARE(comment.status, 0);
        const QString unescaped = QString(comment.out).remove('\\');
        for (const char* part :
             {"src/tally.c:3", "Repair wins back 100.0%", "Gate passed", "gate allows 99%"})
            VERIFY_CONTAINS(unescaped, part);
        QVERIFY(!comment.out.contains("mix"));
        QCOMPARE(project_.pgolens(QStringList{"report", "--fail-new-loss-over", "0"} + inputs_).status, 2);
    }

    void renamedFileShowsOnlyItsEdit() {
        project_.git({"mv", "src/tally.c", "src/count.c"});
        project_.editStep("src/count.c");
        project_.configure();
        const Run run = since("HEAD", {"--format", "json"});
        project_.git({"reset", "-q", "--hard"});
        project_.configure();
        const QJsonValue step = run.json().value("since")["functions"][0];
        QCOMPARE(step["file"], "src/count.c");
        QCOMPARE(valuesOf(step["lines"], "text"), (QStringList{"if (x == -3)", "return sink++;"}));
    }

    void gateComparesWithTheFork() {
        project_.git({"checkout", "-q", "-b", "target"});
        project_.git({"checkout", "trained", "--", "src/main.c"});
        project_.commit("Bring the old code back");
        project_.git({"checkout", "-q", "main"});
        const Run run = since("target", {"--fail-new-loss-over", "0", "--format", "json"});
        QCOMPARE(run.status, 0);
        QCOMPARE(run.json()["since"].toObject()["commit"], commits_.last());
    }

    void gateDoesNotPassWhatItCouldNotCheck() {
        const Run run = since(commits_[2], {"--fail-new-loss-over", "0", "--format", "json"});
        QCOMPARE(run.status, 1);
        QCOMPARE(run.json()["since"].toObject()["new_loss"], 0);
        QCOMPARE(run.json()["since"].toObject()["unchecked"], weightOf("scale"));
    }

    void movedSamplesAreANewLoss() {
        project_.write("lines.prof", "tally:900:1\n 1: 400\n 2: 500 step:500\n");
        project_.configure({"-g"});
        project_.edit("src/tally.c", "    for (", "\n\n\n    for (");
        const Run run = project_.pgolens(
            {"report", "shop/build", "-p", "lines.prof", "--since", "HEAD", "--format", "json"});
        project_.git({"checkout", "-q", "."});
        const QJsonValue change = run.json().value("since");
        QCOMPARE(change["new_loss"], 900);
        QCOMPARE(change["functions"][0]["line"], 9);
    }
};

QTEST_GUILESS_MAIN(HistoryTest)
#include "HistoryTest.moc"
