#include "core/report/Figures.h"
#include "core/support/Format.h"
#include "views/models/MatchColumns.h"
#include "views/overview/Cards.h"
#include "views/shell/Glossary.h"
#include "views/shell/Text.h"
#include "views/shell/View.h"
#include "views/widgets/Table.h"
#include "views/widgets/Widgets.h"

#include <llvm/Support/Path.h>

#include <QtWidgets>

namespace pgolens {
namespace {

/// More cards than this would bury the rest of the page. The report has them all.
constexpr std::size_t mostFindings = 30;

std::vector<Column> worstColumns(const std::shared_ptr<const Match>& match,
                                 const std::vector<FunctionId>& worst) {
    const auto id = [worst](std::size_t row) { return worst[row]; };
    const auto at = [match, id](std::size_t row) -> const FunctionMatch& { return (*match)[id(row)]; };
    const bool hasLosses = isCompared(*match);
    const auto amount = [at, hasLosses](std::size_t row) {
        return hasLosses ? at(row).weights.lost() : at(row).weights.total();
    };
    std::vector<Column> columns = {
        functionColumn(match, id),
        weightColumn(hasLosses ? QObject::tr("Lost") : QObject::tr("Weight"), match->kind, amount)
            .explained(explain(hasLosses ? "lost" : "weight")),
        shareColumn(QObject::tr("Share"), [match, amount](std::size_t row) {
            return shareOf(amount(row), match->weights.total());
        }).explained(QObject::tr("Of the profile's whole weight."))};
    if (hasLosses) {
        columns.front().state = [at](std::size_t row) { return at(row).state; };
        columns.push_back(causeColumn([at](std::size_t row) { return at(row).cause; }).stretched(4));
    }
    return columns;
}

std::vector<Column> failureColumns(const std::shared_ptr<const Program>& program) {
    const auto name = [program](std::size_t row) {
        return toQt(llvm::sys::path::filename(program->failedUnits()[row].name));
    };
    const auto error = [program](std::size_t row) {
        const FailedUnit& unit = program->failedUnits()[row];
        llvm::StringRef text = unit.error;
        text.consume_front(unit.name + ": ");
        return toQt(text);
    };
    return {textColumn(QObject::tr("Unit"), name), textColumn(QObject::tr("Error"), error).stretched()};
}

/// Answers "is my profile still good, and what should I do?"
class OverviewView : public View {
public:
    explicit OverviewView(Explorer& explorer)
        : View(explorer), health_(paragraph({}, TextStyle::Headline)), top_(new QVBoxLayout),
          facts_(new QVBoxLayout), findings_(new QVBoxLayout),
          worstTable_(new Table(explorer, tr("Costliest losses"))),
          failedTable_(new Table(explorer, tr("Failed units"))) {
        health_->setObjectName("Health");
        worstTable_->setEmptyText(tr("No weight is lost."));
        worstTable_->offerEditor();
        failedTable_->hide();

        auto* main = new QVBoxLayout;
        main->addWidget(failedTable_);
        main->addLayout(findings_);
        main->addWidget(worstTable_);
        main->addStretch(1);
        main->setSpacing(8);
        auto* side = new QWidget;
        side->setFixedWidth(38 * fontMetrics().averageCharWidth());
        side->setLayout(facts_);
        facts_->setContentsMargins(0, 10, 0, 0);
        facts_->setAlignment(Qt::AlignTop);
        auto* columns = new QHBoxLayout;
        columns->setSpacing(20);
        columns->addLayout(main, 1);
        columns->addWidget(side);

        auto* page = new QFrame;
        page->setObjectName("surface");
        auto* column = new QVBoxLayout(page);
        column->setContentsMargins(18, 14, 14, 14);
        column->setSpacing(12);
        column->addWidget(health_);
        column->addLayout(top_);
        column->addLayout(columns, 1);
        auto* scroller = new QScrollArea;
        scroller->setAccessibleName(tr("Overview"));
        scroller->setWidget(page);
        scroller->setWidgetResizable(true);
        fill(body(), scroller);

        connect(worstTable_, &Table::rowChosen, this,
                [this, &explorer](std::size_t row) { explorer.select({.function = worst_[row]}); });
        connect(worstTable_, &Table::rowActivated, this, [&explorer] { explorer.showView("source"); });
        connect(&explorer, &Explorer::projectPathChanged, this, [this, &explorer] {
            if (explorer.analysis())
                refresh(Change::Match);
        });
    }

protected:
    void refresh(Changes changes) override {
        if (changes & (Change::Match | Change::Theme))
            runner_.run([analysis = explorer().analysis()](Job&) { return summarize(*analysis); },
                        [this, match = explorer().match()](const Summary& summary) {
                            if (match == explorer().match())
                                showSummary(summary);
                        });
        followSelection();
    }

private:
    static void replace(QLayout& layout, const QList<QWidget*>& parts) {
        while (const std::unique_ptr<QLayoutItem> item{layout.takeAt(0)})
            delete item->widget();
        for (QWidget* part : parts) {
            layout.addWidget(part);
            part->show();
        }
    }

    void showSummary(const Summary& summary) {
        const std::shared_ptr<const Match> match = explorer().match();
        health_->setText(summary.health);
        QList<QWidget*> top;
        if (isCompared(*match))
            top << stateTiles(*match);
        if (const NextCommand next = nextCommand(*match, explorer().inputs(), explorer().projectPath());
            !next.purpose.isEmpty())
            top << commandCard(explorer(), next);
        replace(*top_, top);
        replace(*facts_, {plainLabel(tr("The profile"), TextStyle::Heading), factList(summary.facts)});

        QList<QWidget*> findings;
        const llvm::ArrayRef<Diagnosis> diagnoses = explorer().analysis()->diagnoses;
        for (const Diagnosis& diagnosis : diagnoses.take_front(mostFindings))
            findings << findingCard(explorer(), diagnosis, *match);
        if (diagnoses.size() > mostFindings)
            findings << paragraph(tr("The report has %1 more findings.").arg(diagnoses.size() - mostFindings),
                                  TextStyle::Muted);
        replace(*findings_, findings);

        worst_ = summary.worst;
        worstTable_->setTitle(isCompared(*match) ? tr("Costliest losses") : tr("Heaviest functions"));
        worstTable_->setRows(worst_.size(), worstColumns(match, worst_));
        worstTable_->fitHeightTo(worst_.size());
        followSelection();

        constexpr std::size_t mostFailuresAtOnce = 5;
        const std::size_t failures = match->program ? match->program->failedUnits().size() : 0;
        failedTable_->setVisible(failures != 0);
        failedTable_->setRows(failures, failureColumns(match->program));
        failedTable_->fitHeightTo(std::min(failures, mostFailuresAtOnce));
    }

    void followSelection() { worstTable_->setCurrentRow(rowOf(worst_, explorer().selection().function)); }

    QLabel* health_;
    QVBoxLayout* top_;
    QVBoxLayout* facts_;
    QVBoxLayout* findings_;
    Table* worstTable_;
    Table* failedTable_;
    std::vector<FunctionId> worst_;
    Runner runner_;
};

const ViewRegistration<OverviewView> registration(
    {"overview", "Overview", 10, "Whether the profile is still good, and what to do about it.", true});

} // namespace
} // namespace pgolens
