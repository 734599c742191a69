// Holds this build to what release 0.1.0 wrote. data/README.md describes the files.

#include "core/compare/Overlap.h"
#include "core/jobs/Analysis.h"
#include "core/program/storage/Pack.h"
#include "core/project/ProjectFile.h"
#include "tests/support/Code.h"
#include "tests/support/Paths.h"
#include "tests/support/Profiles.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QSet>
#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

namespace {

const QStringList kinds = {"instr", "memprof", "sample", "probe", "cs"};

/// Each field's path and type, as in ".functions[].name: 3".
void addFields(const QJsonValue& value, const QString& path, QSet<QString>& fields) {
    fields.insert(path + ": " + QString::number(value.type()));
    for (const QJsonValue item : value.toArray())
        addFields(item, path + "[]", fields);
    const QJsonObject object = value.toObject();
    for (const QString& key : object.keys())
        addFields(object[key], path + '.' + key, fields);
}

QSet<QString> flagsIn(const QString& help) {
    QSet<QString> flags;
    for (const QRegularExpressionMatch& found : QRegularExpression(R"((?m)^  (-\S+))").globalMatch(help))
        for (const QString& flag : found.captured(1).split(','))
            flags.insert(flag);
    return flags;
}

QString missingFrom(const QSet<QString>& today, const QSet<QString>& released) {
    QStringList missing = (released - today).values();
    missing.sort();
    return missing.join(", ");
}

/// What pairing compares between a stored baseline and today's code.
QStringList fingerprintsOf(const Function& function) {
    QStringList lines = {QString("%1 %2").arg(function.key.str().c_str()).arg(function.hash)};
    for (const Instruction& instruction : function.instructions)
        lines +=
            QString("%1 %2 %3").arg(instruction.shape).arg(instruction.detail).arg(instruction.isSampled);
    for (const Block& block : function.blocks)
        lines += QString("block %1 %2").arg(block.instructions.end).arg(static_cast<int>(block.terminator));
    for (const Site& site : function.sites)
        lines += QString("site %1 %2").arg(site.instruction).arg(site.callee.str().c_str());
    return lines;
}

QStringList anchorsOf(const std::vector<Part>& parts) {
    QStringList anchors;
    for (const Part& part : parts)
        anchors += QString::fromStdString(part.anchor);
    return anchors;
}

const Proposal* proposalOn(const Analysis& analysis, const std::string& record) {
    for (const Proposal& proposal : analysis.recovery->proposals)
        if (proposal.key.record == record)
            return &proposal;
    return nullptr;
}

void addProjectRows() {
    QTest::addColumn<QString>("name");
    for (const char* name : {"with-baseline", "without-baseline"})
        QTest::newRow(name) << name;
}

void addKindRows() {
    QTest::addColumn<QString>("kind");
    for (const QString& kind : kinds)
        QTest::newRow(qPrintable(kind)) << kind;
}

} // namespace

class ReleaseTest : public QObject {
    Q_OBJECT

    Sandbox box_;

private Q_SLOTS:
    void initTestCase() { box_.must({"cp", "-r", sourcePath("tests/release/data/0.1.0") + "/.", "."}); }

    void snapshotOpensAsCode_data() { addKindRows(); }
    void snapshotOpensAsCode() {
        QFETCH(QString, kind);
        const auto weightOn = [&](const QString& code) {
            return box_.pgolens({"report", code, "-p", "old/" + kind + ".prof", "--format", "json"})
                .json()["weight"]
                .toObject();
        };
        const QJsonObject weight = weightOn("trained.pgosnap");
        QCOMPARE_GT(weight["matched"].toDouble(), 0.9 * weight["total"].toDouble());
        QCOMPARE(weight, weightOn("old/shop.bc"));
    }

    void fingerprintsAreThoseOfTheSnapshot() {
        for (const Stage stage : {Stage::Instr, Stage::Lines, Stage::Probes}) {
            const auto stored = loadCode(box_, {"trained.pgosnap"}, stage);
            const auto today = loadCode(box_, {"old/shop.bc"}, stage);
            QCOMPARE_GE(stored->functions().size(), 10U);
            QCOMPARE(today->functions().size(), stored->functions().size());
            for (const auto [now, then] : llvm::zip_equal(today->functions(), stored->functions()))
                QCOMPARE(fingerprintsOf(*now), fingerprintsOf(*then));
        }
    }

    void bothFormatsHoldTheSameFacts() {
        for (const Stage stage : {Stage::Instr, Stage::Lines, Stage::Probes, Stage::FrontEnd}) {
            const auto first =
                loadCode(box_, {sourcePath("tests/release/data/format-1/compiled.pgosnap")}, stage);
            const Unit& unit = *first->units().at(0);
            QVERIFY(unit.build.hasFlag("-O2") && !unit.build.macros.empty() && unit.functions.size() >= 10);
            QVERIFY(first->distinct().front().summary().hasSource());
            const std::string facts = packUnit(unit);
            QVERIFY(
                packUnit(*loadCode(box_, {sourcePath("tests/release/data/format-2/compiled.pgosnap")}, stage)
                              ->units()
                              .at(0)) == facts);
        }
    }

    void storedSummariesAreThoseOfTodaysCode() {
        const auto stored = loadCode(box_, {sourcePath("tests/release/data/format-2/compiled.pgosnap")},
                                     Stage::Instr, {.decodesOnDemand = true});
        QCOMPARE_GE(stored->distinct().size(), 10U);
        for (const FunctionRef function : stored->distinct()) {
            const FunctionLinks links = function.definition->links();
            QVERIFY(links == linksOf(*function));
            QVERIFY(function.summary() == summaryOf(*function));
        }
    }

    void snapshotRepairsNoWorse_data() { addKindRows(); }
    void snapshotRepairsNoWorse() {
        QFETCH(QString, kind);
        const Run run = box_.pgolens({"repair", "new/shop.bc", "-p", "old/" + kind + ".prof", "--baseline",
                                      "trained.pgosnap", "-o", "today.prof"});
        QVERIFY2(run.status == 0, qPrintable(run.err));
        const auto fresh = readProfile(box_.path("new/" + kind + ".prof"));
        const auto likeness = [&](const QString& profile) {
            return overlapOf(*readProfile(box_.path(profile)), *fresh, fresh->kinds().front()).similarity;
        };
        const double released = likeness("repaired/" + kind + ".prof");
        QCOMPARE_GT(released, likeness("old/" + kind + ".prof") + 0.1);
        // Two sampled runs of one program differ by more than this.
        const double noise = fresh->sample ? 0.01 : 0.001;
        QCOMPARE_GE(likeness("today.prof"), released - noise);
    }

    void everyDecisionApplies_data() { addProjectRows(); }
    void everyDecisionApplies() {
        QFETCH(QString, name);
        const Project project = must(readProject(box_.stdPath(name + ".pgolens")));
        QCOMPARE(project.decisions.keptApart, std::set<std::string>{"_Z5auditi"});
        Job job;
        std::size_t checked = 0;
        for (const Analysis& analysis : must(analyze(project.inputs, project.decisions, job))) {
            for (const UnusedDecision& unused : analysis.recovery->unusedDecisions)
                QFAIL((unused.key.record + ": " + unused.reason).c_str());
            for (const auto& [key, decision] : project.decisions.repairs) {
                if (key.kind != analysis.match().kind)
                    continue;
                const Proposal* proposal = proposalOn(analysis, key.record);
                QVERIFY2(proposal, key.record.c_str());
                QCOMPARE(proposal->verdict, decision.verdict);
                if (decision.verdict != Verdict::Open)
                    QCOMPARE(proposal->applied, decision.verdict == Verdict::Accepted);
                if (!decision.function.empty())
                    QCOMPARE(proposal->newName.str(), decision.function);
                const Comparison comparison = analysis.recoverer->compare(*proposal, project.decisions);
                std::map<std::string, std::string> pinned;
                for (const PartPair& pair : comparison.pairs)
                    if (pair.isPinned)
                        pinned[comparison.before[pair.before].anchor] = comparison.after[pair.after].anchor;
                QVERIFY2(pinned == decision.pins, (kindName(key.kind) + " " + key.record).str().c_str());
                ++checked;
            }
        }
        QCOMPARE(checked, project.decisions.repairs.size());
    }

    /// The project pins a few parts. This holds for any other that a user may have pinned.
    void everyAnchorIsStillThere_data() { addProjectRows(); }
    void everyAnchorIsStillThere() {
        QFETCH(QString, name);
        const QJsonObject stored = QJsonDocument::fromJson(box_.read(name + ".anchors.json")).object();
        QCOMPARE(stored.size(), kinds.size());
        const Project project = must(readProject(box_.stdPath(name + ".pgolens")));
        Job job;
        for (const Analysis& analysis : must(analyze(project.inputs, {}, job))) {
            const QJsonObject records = stored[kindName(analysis.match().kind).str().c_str()].toObject();
            for (const QString& record : records.keys()) {
                const Proposal* proposal = proposalOn(analysis, record.toStdString());
                QVERIFY2(proposal, qPrintable(record));
                const Comparison comparison = analysis.recoverer->compare(*proposal, {});
                QCOMPARE(anchorsOf(comparison.before), records[record]["trained"].toVariant().toStringList());
                QCOMPARE(anchorsOf(comparison.after), records[record]["today"].toVariant().toStringList());
            }
        }
    }

    void everyFlagIsStillThere() {
        for (const QString command :
             {"annotate", "calls", "diff", "graph", "merge", "repair", "report", "snapshot"}) {
            const QSet<QString> released = flagsIn(box_.read("help/" + command + ".txt"));
            QVERIFY(released.contains("-j"));
            QCOMPARE(missingFrom(flagsIn(box_.pgolens({command, "--help"}).out), released), "");
        }
    }

    void everyFieldIsStillThere() {
        QSet<QString> released;
        QSet<QString> today;
        // Each line holds the file with the release's output, its exit status, and the arguments.
        for (const QString& line : QString(box_.read("commands.txt")).split('\n', Qt::SkipEmptyParts)) {
            const QStringList words = line.split(' ');
            const Run run = box_.pgolens(words.mid(2));
            QVERIFY2(run.status == words[1].toInt(), qPrintable(line + '\n' + run.err));
            const Run stored = {.out = box_.read(words[0])};
            if (words[0].endsWith(".csv"))
                QVERIFY2(run.out.startsWith(stored.out.section('\n', 0, 0)), qPrintable(line));
            addFields(stored.json(), words[2], released);
            addFields(run.json(), words[2], today);
        }
        QCOMPARE_GT(released.size(), 200);
        QCOMPARE(missingFrom(today, released), "");
    }
};

QTEST_GUILESS_MAIN(ReleaseTest)
#include "ReleaseTest.moc"
