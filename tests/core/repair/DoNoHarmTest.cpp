#include "core/jobs/Analysis.h"
#include "core/load/CodeLoader.h"
#include "core/support/Format.h"
#include "tests/support/Findings.h"
#include "tests/support/Paths.h"
#include "tests/support/RandomEdits.h"
#include "tests/support/Sandbox.h"

#include <QRegularExpression>
#include <QTest>

#include <map>
#include <memory>
#include <ranges>

using namespace pgolens;
using namespace pgolens::test;

namespace {

constexpr quint32 seeds = 5;

/// What the compiler reads from a profile, by statement.
struct Reading {
    Reading(const Sandbox& box, const QString& code, const QString& profile, const Listing& listing) {
        Job job;
        const Analysis analysis =
            must(analyze({{box.stdPath(code)}, {box.stdPath(profile)}}, {}, job)).front();
        lost = analysis.match().weights.lost();
        total = analysis.match().weights.total();
        for (const std::shared_ptr<const FunctionMatch>& function : analysis.match().functions)
            if (function->code && function->state == State::Matched)
                add(*function, listing);
    }

    void add(const FunctionMatch& function, const Listing& listing) {
        const Function& code = *function.code;
        for (const Site& site : code.sites)
            if (const int id = listing.idAt(code, site.location))
                counts[id] = std::max(counts[id], function.blockCounts[site.block.index()]);
        for (const auto [block, count] : llvm::zip_equal(code.blocks, function.blockCounts))
            if (const int id = listing.idAt(code, code.instructionsOf(block).back().location);
                id != 0 && block.terminator == Terminator::Branch)
                branches.emplace(id, std::pair(function.edgeCounts[block.edges.begin], count));
    }

    std::uint64_t lost = 0;
    std::uint64_t total = 0;
    /// Of statements in functions that have a record.
    std::map<int, std::uint64_t> counts;
    /// How often the first edge was taken, and of how many times.
    std::multimap<int, std::pair<std::uint64_t, std::uint64_t>> branches;
};

/// A random program before and after random edits, both trained, and the old profile repaired.
struct Experiment : Sandbox {
    explicit Experiment(quint32 seed) : author(seed, Author::Style::Runnable, 24), old(author) {
        writeDatabase(*this, {"a.c"});
        build(old, "old");
        author.edit();
        today.emplace(author);
        build(*today, "new");
        repair("repaired.prof", {});
    }

    void build(const Listing& listing, const QString& name) const {
        write("a.c", listing.text.toUtf8());
        train({"a.c"}, name + ".prof");
        must({buildPath("bin/pgolens"), "snapshot", ".", "--kind", "instr", "-o", name + ".pgosnap"});
    }

    Run repair(const QString& output, const QStringList& arguments) const {
        return must(QStringList{buildPath("bin/pgolens"), "repair", "new.pgosnap", "-p", "old.prof",
                                "--baseline", "old.pgosnap", "-o", output} +
                    arguments);
    }

    Analysis analysis() const {
        Job job;
        return test::must(analyze({{stdPath("new.pgosnap")}, {stdPath("old.prof")}, {stdPath("old.pgosnap")}},
                                  {}, job))
            .front();
    }

    Reading trained() const { return {*this, "old.pgosnap", "old.prof", old}; }
    Reading reading(const QString& profile) const { return {*this, "new.pgosnap", profile, *today}; }

    Author author;
    Listing old;
    std::optional<Listing> today;
};

/// The executions by which the branches of `reading` differ from those of `truth`.
double misledExecutions(const Reading& reading, const Reading& truth) {
    double misled = 0;
    for (const auto& [id, outcome] : truth.branches)
        if (const auto found = reading.branches.find(id);
            found != reading.branches.end() && truth.branches.count(id) == 1)
            misled += std::abs(shareOf(found->second.first, found->second.second) * double(outcome.second) -
                               double(outcome.first));
    return misled;
}

/// A record in which each probe has a count of its own, and each call its target.
QString probeRecordOf(const Function& function) {
    std::map<std::uint32_t, QString> lines;
    for (const Probe& probe : function.probes)
        lines[probe.id] = QString(" %1: %2\n").arg(probe.id).arg(1000 + probe.id);
    for (const Site& site : function.sites)
        if (const std::uint32_t id = function[site.location].probe)
            lines[id] = QString(" %1: %2 %3:%2\n").arg(id).arg(1000 + id).arg(site.callee.str().c_str());
    QString record = QString("%1:100000:1001\n").arg(function.name.str().c_str());
    for (const QString& line : std::views::values(lines))
        record += line;
    return record + QString(" !CFGChecksum: %1\n").arg(function.hash);
}

/// A rename whose checksum fits is no guess, so names may change.
QString withoutNames(QString profile) {
    return profile.remove(QRegularExpression("[a-z]+_[a-z]+_[0-9]+x"));
}

} // namespace

/// What repair promises whatever the edit, held against training both revisions of random programs.
class DoNoHarmTest : public QObject {
    Q_OBJECT
    std::vector<std::unique_ptr<Experiment>> experiments_;

private Q_SLOTS:
    void initTestCase() {
        for (quint32 seed = 1; seed <= seeds; ++seed)
            experiments_.push_back(std::make_unique<Experiment>(seed));
    }

    void aMeasuredBranchOfUntouchedSourceKeepsItsShares() {
        int checked = 0;
        for (const auto& experiment : experiments_) {
            const Reading trained = experiment->trained();
            const Reading repaired = experiment->reading("repaired.prof");
            for (const auto& [id, now] : repaired.branches) {
                const auto then = trained.branches.find(id);
                if (trained.branches.count(id) != 1 || repaired.branches.count(id) != 1 ||
                    then->second.second == 0 || now.second == 0)
                    continue;
                const double expected = shareOf(then->second.first, then->second.second) * double(now.second);
                // Counts are whole numbers, and have to add up.
                QVERIFY2(std::abs(double(now.first) - expected) <= 3 + 0.002 * double(now.second),
                         qPrintable(QString("statement %1: %2 of %3, not %4")
                                        .arg(id)
                                        .arg(now.first)
                                        .arg(now.second)
                                        .arg(expected)));
                ++checked;
            }
        }
        QCOMPARE_GT(checked, 400);
    }

    void noGuessMakesColdWhatRanInTraining() {
        int checked = 0;
        for (const auto& experiment : experiments_) {
            Reading trained = experiment->trained();
            Reading fresh = experiment->reading("new.prof");
            for (const auto& [id, count] : experiment->reading("repaired.prof").counts) {
                // Code that has moved behind a rare, measured branch is truly cold now.
                if (trained.counts[id] == 0 || fresh.counts[id] < 100)
                    continue;
                QVERIFY2(count * 50 >= std::min(trained.counts[id], fresh.counts[id]),
                         qPrintable(QString("statement %1: %2, trained %3, fresh %4")
                                        .arg(id)
                                        .arg(count)
                                        .arg(trained.counts[id])
                                        .arg(fresh.counts[id])));
                ++checked;
            }
        }
        QCOMPARE_GT(checked, 1000);
    }

    void aPinnedBlockGetsItsPartnersCount() {
        QRandomGenerator random(1);
        const Analysis analysis = experiments_.front()->analysis();
        int checked = 0;
        for (const Proposal& proposal : analysis.recovery->proposals) {
            if (!proposal.applied)
                continue;
            const auto pickBlock = [&](const std::vector<Part>& parts) {
                auto part = parts.begin() + random.bounded(static_cast<int>(parts.size()));
                while (part->isCall)
                    --part;
                return part - parts.begin();
            };
            const Comparison sides = analysis.recoverer->compare(proposal, {});
            const Part& partner = sides.before[pickBlock(sides.before)];
            const auto pinned = pickBlock(sides.after);
            Decisions decisions;
            decisions.repairs[proposal.key].pins = {{partner.anchor, sides.after[pinned].anchor}};
            QCOMPARE(analysis.recoverer->compare(proposal, decisions).after[pinned].count, partner.count);
            ++checked;
        }
        QCOMPARE_GT(checked, 10);
    }

    void noDeadRecordIsLeftAndTheWeightsAddUp() {
        for (const auto& experiment : experiments_) {
            const Reading repaired = experiment->reading("repaired.prof");
            QCOMPARE(repaired.lost, 0);
            const RepairedWeight weight = experiment->analysis().match().repair;
            QCOMPARE(weight.total(), repaired.total);
            QVERIFY(weight.estimated > 0 && weight.estimated < weight.total());
        }
    }

    void aTopUpReplacesTheEstimatesAndOnlyThose() {
        double plain = 0;
        double toppedUp = 0;
        for (const auto& experiment : experiments_) {
            experiment->write("a.c",
                              QString(experiment->today->text).replace("i < 3000", "i < 300").toUtf8());
            experiment->train({"a.c"}, "short.prof");
            experiment->repair("topped.prof", {"--top-up", "short.prof"});
            const Reading trained = experiment->trained();
            const Reading fresh = experiment->reading("new.prof");
            const Reading topped = experiment->reading("topped.prof");
            plain += misledExecutions(experiment->reading("repaired.prof"), fresh);
            toppedUp += misledExecutions(topped, fresh);
            QVERIFY(topped.total > fresh.total / 2 && topped.total < fresh.total * 2);
            for (const auto& [id, now] : topped.branches)
                if (const auto then = trained.branches.find(id); trained.branches.count(id) == 1 &&
                                                                 topped.branches.count(id) == 1 &&
                                                                 then->second.second > 0 && now.second > 1000)
                    QCOMPARE_LE(std::abs(shareOf(now.first, now.second) -
                                         shareOf(then->second.first, then->second.second)),
                                0.005);
        }
        qInfo("misled executions: %.0f, and %.0f with a top-up", plain, toppedUp);
        QCOMPARE_LT(toppedUp, plain / 2);
    }

    void guessesAreLeftToTheCompilersSalvage() {
        for (const auto& experiment : experiments_ | std::views::take(2)) {
            experiment->write("a.c", experiment->old.text.toUtf8());
            Job job;
            const auto old =
                must(loadProgram(must(listCode({experiment->stdPath()}, {})), Stage::Probes, {}, job));
            QByteArray profile;
            for (const FunctionRef& function : old->functions())
                profile += probeRecordOf(*function).toUtf8();
            experiment->write("old.probes", profile);
            experiment->write("a.c", experiment->today->text.toUtf8());
            experiment->must(
                {buildPath("bin/pgolens"), "repair", ".", "-p", "old.probes", "--text", "-o", "new.probes"});
            const QString repaired = experiment->read("new.probes");
            for (const FunctionRef& function : old->functions())
                VERIFY_CONTAINS(withoutNames(repaired), withoutNames(probeRecordOf(*function)));
        }
    }
};

QTEST_GUILESS_MAIN(DoNoHarmTest)
#include "DoNoHarmTest.moc"
