#include "core/report/Figures.h"
#include "core/support/Format.h"
#include "views/models/MatchColumns.h"
#include "views/overview/Cards.h"
#include "views/overview/ImpactCard.h"
#include "views/shell/View.h"
#include "views/text/Glossary.h"
#include "views/text/Text.h"
#include "views/widgets/Table.h"
#include "views/widgets/Widgets.h"

#include <llvm/Support/Path.h>

#include <QtWidgets>

namespace pgolens {
namespace {

/// More cards than this would push the losses off a small screen, so they wait for a click.
constexpr std::size_t firstFindings = 2;
/// The report has them all.
constexpr std::size_t mostFindings = 50;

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
        }).withBar([amount](std::size_t row) {
              return shareOf(amount(row), amount(0));
          }).explained(QObject::tr("Of the profile's whole weight."))};
    if (hasLosses) {
        columns.front().state = [at](std::size_t row) { return at(row).state; };
        columns.push_back(causeColumn([at](std::size_t row) { return at(row).cause; }).stretched(5));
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
          impact_(new ImpactCard(explorer)), facts_(new QVBoxLayout), findings_(new QVBoxLayout),
          moreFindings_(new QToolButton), worstTable_(new Table(explorer, tr("Costliest losses"))),
          failedTable_(new Table(explorer, tr("Failed units"))) {
        health_->setObjectName("Health");
        worstTable_->setEmptyText(tr("No weight is lost."));
        worstTable_->offerEditor();
        failedTable_->hide();
        moreFindings_->setObjectName("More findings");
        moreFindings_->setProperty("link", true);
        moreFindings_->setCheckable(true);
        moreFindings_->hide();

        findings_->setSpacing(8);
        auto* page = new QFrame;
        page->setObjectName("surface");
        auto* column = new QVBoxLayout(page);
        column->setContentsMargins(18, 14, 14, 14);
        column->setSpacing(10);
        column->addWidget(health_);
        column->addLayout(top_);
        column->addWidget(impact_);
        column->addWidget(failedTable_);
        column->addLayout(findings_);
        column->addWidget(moreFindings_, 0, Qt::AlignLeft);
        column->addWidget(worstTable_);
        column->addLayout(facts_);
        column->addStretch(1);
        auto* scroller = new QScrollArea;
        scroller->setAccessibleName(tr("Overview"));
        scroller->setWidget(page);
        scroller->setWidgetResizable(true);
        fill(body(), scroller);

        connect(moreFindings_, &QToolButton::toggled, this, &OverviewView::showFindings);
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
        if (QWidget* steps = nextSteps(explorer()))
            top << steps;
        replace(*top_, top);
        impact_->refresh();
        replace(*facts_, {factCard(summary.facts)});
        showFindings();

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

    void showFindings() {
        const Analysis& analysis = *explorer().analysis();
        const llvm::ArrayRef<Diagnosis> diagnoses = analysis.diagnoses;
        const bool showsAll = moreFindings_->isChecked();
        QList<QWidget*> cards;
        for (const Diagnosis& diagnosis : diagnoses.take_front(showsAll ? mostFindings : firstFindings))
            cards << findingCard(explorer(), diagnosis, analysis.match());
        if (showsAll && diagnoses.size() > mostFindings)
            cards << paragraph(tr("The report has %1 more.").arg(diagnoses.size() - mostFindings),
                               TextStyle::Muted);
        replace(*findings_, cards);
        moreFindings_->setVisible(diagnoses.size() > firstFindings);
        moreFindings_->setText(showsAll ? tr("▴ Show fewer findings")
                                        : tr("▾ Show all %1 findings").arg(diagnoses.size()));
        orderTabStops();
    }

    /// New widgets join the end of the window's focus chain, far from where they are shown.
    void orderTabStops() {
        QWidget* last = findChild<QScrollArea*>();
        QList<QWidget*> parts;
        for (const QLayout* layout : {top_, findings_})
            for (int index = 0; index < layout->count(); ++index)
                parts << layout->itemAt(index)->widget();
        parts.insert(top_->count(), impact_);
        for (const QWidget* part : parts)
            for (QWidget* stop : part->findChildren<QWidget*>())
                if ((stop->focusPolicy() & Qt::TabFocus) != 0)
                    setTabOrder(std::exchange(last, stop), stop);
        setTabOrder(last, moreFindings_);
        setTabOrder(moreFindings_, worstTable_->grid());
    }

    void followSelection() { worstTable_->setCurrentRow(rowOf(worst_, explorer().selection().function)); }

    QLabel* health_;
    QVBoxLayout* top_;
    ImpactCard* impact_;
    QVBoxLayout* facts_;
    QVBoxLayout* findings_;
    QToolButton* moreFindings_;
    Table* worstTable_;
    Table* failedTable_;
    std::vector<FunctionId> worst_;
    Runner runner_;
};

const ViewRegistration<OverviewView> registration(
    {"overview", "Overview", 10, "Whether the profile is still good, and what to do about it.", true});

} // namespace
} // namespace pgolens
