#include "core/callgraph/FilteredProfile.h"
#include "tests/support/Matching.h"
#include "tests/support/Sandbox.h"
#include "tests/widgets/TestWindow.h"
#include "views/heatmap/SourceText.h"
#include "views/text/Text.h"
#include "views/triage/sheet/Sheet.h"

#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

namespace {

/// The Source view of one match.
class Source {
public:
    explicit Source(const std::shared_ptr<const Match>& match)
        : request_{std::make_shared<FilteredProfile>(match), std::make_shared<FunctionIndex>(*match)} {}

    HeatedSource of(FunctionId function, Name file) {
        request_.function = function;
        request_.file = file;
        return loadSource(request_);
    }
    FunctionId find(Guid guid) const { return request_.index->find(guid); }

private:
    SourceRequest request_;
};

/// Adds the lines of one side whose counts differ to `faults`, and returns how many lines it has compared.
int compareLines(const Sheet& sheet, Side side, const HeatedSource& source, QStringList& faults) {
    int compared = 0;
    for (const Sides<Cell>& row : sheet.rows) {
        const Cell& cell = row[side];
        const LineHeat* heat = source.ownHeat(cell.line);
        if (!heat || !heat->count)
            continue;
        ++compared;
        if (cell.count != heat->count || cell.isEstimated != heat->isEstimated)
            faults << u"%1:%2 has %3 in Source and %4 in Triage"_qs.arg(toQt(source.file))
                          .arg(cell.line)
                          .arg(*heat->count)
                          .arg(cell.count.value_or(0));
    }
    return compared;
}

} // namespace

/// What `FiguresAgreeTest` cannot see, since the views work it out themselves.
class ViewsAgreeTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void aLineHasOneCountInSourceAndInTriage_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("profile");
        QTest::newRow("boost instr") << "boost" << "old/instr.profdata";
        QTest::newRow("boost sample") << "boost" << "old/sample.prof";
        QTest::newRow("duktape probe") << "duktape" << "old/probe.prof";
    }

    /// The trained side is as the Source view has it when the trained code is open.
    void aLineHasOneCountInSourceAndInTriage() {
        SKIP_WITHOUT_SHARED_DATA();
        QFETCH(QString, name);
        QFETCH(QString, profile);
        Job job;
        const auto analysis =
            std::make_shared<Analysis>(must(analyze(corpusInputs(name, profile, true), {}, job)).front());
        const Match& match = analysis->match();
        Source today(analysis->recovery->match);
        Source trained(
            std::make_shared<Match>(matchProfile(match.profile, match.kind, analysis->baseline, {}, job)));
        SheetRequest request = {.analysis = analysis,
                                .grain = Grain::Source,
                                .lineCounts = std::make_shared<LineCounts>(*analysis)};
        QStringList faults;
        Sides<int> compared = {0, 0};
        for (const Proposal& proposal : analysis->recovery->proposals) {
            if (!proposal.applied || !proposal.before)
                continue;
            request.proposal = proposal;
            const Sheet sheet = makeSheet(request);
            compared.today += compareLines(
                sheet, Side::Today, today.of(proposal.function, sheet.excerpts.today.start.file), faults);
            compared.trained += compareLines(
                sheet, Side::Trained,
                trained.of(trained.find(match[proposal.function].guid), sheet.excerpts.trained.start.file),
                faults);
        }
        QVERIFY2(faults.isEmpty(), qPrintable(faults.mid(0, 8).join('\n')));
        QVERIFY(compared.today > 300 && compared.trained > 300);
    }

    /// Samples of a line and of the callee that is inlined there are of the same runs.
    void aCallCountsOnceForItsLine() {
        const Sandbox box;
        box.write("a.c", "volatile int sink;\nvoid leaf(void) { sink++; }\nvoid top(void) {\n leaf();\n}\n");
        box.compile("a.c", "a.bc");
        const auto countOf = [&](const QByteArray& samples) {
            const auto match =
                std::make_shared<Match>(matchFiles({box.path("a.bc")}, box.write("a.prof", samples)));
            Source source(match);
            return source.of(source.find(guidOf("top")), {}).rowAt(3).count;
        };
        QCOMPARE(countOf("top:24:12\n 1: 12\n 1: leaf:12\n  0: 12\n"), "12");
        // One copy calls it, and another has it inlined.
        QCOMPARE(countOf("top:5:5\n 1: 5 leaf:5\nouter:7:0\n 1: top:7\n  1: leaf:7\n   0: 7\n"), "12");
    }
};

QTEST_MAIN(ViewsAgreeTest)
#include "ViewsAgreeTest.moc"
