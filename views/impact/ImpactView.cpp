#include "core/jobs/ImpactJob.h"
#include "views/drawing/Drawing.h"
#include "views/impact/CodePanes.h"
#include "views/impact/ImpactColumns.h"
#include "views/impact/ImpactRun.h"
#include "views/shell/View.h"
#include "views/text/Text.h"
#include "views/widgets/Activity.h"
#include "views/widgets/Form.h"
#include "views/widgets/Table.h"
#include "views/widgets/Widgets.h"

#include <QtWidgets>

namespace pgolens {
namespace {

/// What the profile's losses cost in the compiler's decisions and in machine code.
class ImpactView : public View {
public:
    explicit ImpactView(Explorer& explorer)
        : View(explorer), run_(ImpactRun::of(explorer)), pages_(new QStackedWidget), setback_(paragraph()),
          headline_(paragraph({}, TextStyle::Heading)), notes_(paragraph({}, TextStyle::Muted)),
          functions_(new Table(explorer, tr("Functions that differ"))),
          optimizations_(new Table(explorer, tr("Decisions that differ"))),
          failures_(new Table(explorer, tr("Units that failed"))), code_(new CodePanes(explorer)) {
        pages_->addWidget(makeInvitation());
        pages_->addWidget(makeResult());
        fill(body(), pages_);
        setSidePanel(functions_);
        functions_->offerEditor();
        optimizations_->offerEditor();
        optimizations_->setEmptyText(tr("No decision differs here."));

        connect(&run_, &ImpactRun::changed, this, &ImpactView::showRun);
        connect(functions_, &Table::rowChosen, this, [this](std::size_t row) {
            showFunction(row);
            select({});
        });
        connect(optimizations_, &Table::rowChosen, this, [this](std::size_t row) {
            code_->setPosition(function_->optimizations[row].position);
            select(function_->optimizations[row].position);
        });
        connect(code_, &CodePanes::positionChosen, this, &ImpactView::select);
        for (const Table* table : {functions_, optimizations_})
            connect(table, &Table::rowActivated, this, [&explorer] { explorer.showView("source"); });
        showRun();
    }

protected:
    QString whyUnavailable(const Analysis& analysis) const override {
        const std::string obstacle = whyNoImpact(analysis.match());
        return obstacle.empty() ? QString() : tr("The impact cannot be measured: %1.").arg(toQt(obstacle));
    }

    void refresh(Changes changes) override {
        if (changes & Change::Names && function_)
            showOptimizations();
        if (changes & Change::SourceRoots)
            code_->setFunction(impact_.get(), function_);
        if (changes & Change::Selection)
            followSelection();
    }

private:
    void chooseOther() {
        if (const QStringList paths = askOpenPaths(this, tr("Choose a Fresh Profile")); !paths.isEmpty())
            run_.start(paths.front().toStdString());
    }

    QWidget* makeInvitation() {
        QLabel* text = paragraph(tr("See what the losses cost. The build's own compiler compiles each "
                                    "affected unit twice: before, with "
                                    "this profile, and after, with the repaired one or a fresh one. You get "
                                    "the calls that are no longer "
                                    "inlined or promoted, the loops that are no longer unrolled or "
                                    "vectorised, and the assembly of both. "
                                    "Nothing in the build's folders is written."),
                                 TextStyle::Muted);
        QPushButton* measure =
            namedButton("Measure", tr("Measure against the repair"), [this] { run_.start(); });
        measure->setProperty("primary", true);
        starters_ = new QWidget;
        auto* row = new QHBoxLayout(starters_);
        row->addWidget(measure);
        row->addWidget(namedButton("Against", tr("Against a fresh profile…"), [this] { chooseOther(); }));
        auto* page = new QWidget;
        auto* lines = new QVBoxLayout(page);
        lines->setContentsMargins(120, 16, 120, 16);
        lines->setSpacing(16);
        lines->addStretch(2);
        for (QLabel* label : {text, setback_}) {
            label->setAlignment(Qt::AlignCenter);
            lines->addWidget(label);
        }
        lines->addWidget(starters_, 0, Qt::AlignCenter);
        lines->addWidget(new Activity(run_.runner(), tr("Measuring")), 0, Qt::AlignCenter);
        lines->addStretch(3);
        return page;
    }

    QWidget* makeResult() {
        headline_->setObjectName("Impact sum");
        withRepair_ = namedButton("Against the repair", tr("Against the repair"), [this] { run_.start(); });
        auto* summary = new QWidget;
        auto* grid = new QGridLayout(summary);
        grid->setContentsMargins(12, 8, 12, 6);
        grid->setVerticalSpacing(2);
        grid->addWidget(headline_, 0, 0);
        grid->addWidget(withRepair_, 0, 1);
        grid->addWidget(namedButton("Against another", tr("Against…"), [this] { chooseOther(); }), 0, 2);
        grid->addWidget(notes_, 1, 0, 1, 3);
        grid->setColumnStretch(0, 1);
        QSplitter* parts = splitter("impact", Qt::Vertical, {{optimizations_, 2}, {code_, 5}});
        return column({summary, failures_, parts}, parts);
    }

    void showRun() {
        const bool isRunning = run_.runner().isRunning();
        // The focus would else go on to the box that switches profiles.
        if (isRunning && isAncestorOf(QApplication::focusWidget()))
            functions_->setFocus();
        starters_->setVisible(!isRunning);
        setback_->setText(run_.setback());
        setback_->setVisible(!isRunning && !run_.setback().isEmpty());
        functions_->setEmptyText(run_.impact() ? tr("No function differs.") : tr("Not measured yet."));
        if (std::exchange(impact_, run_.impact()) == impact_)
            return;
        pages_->setCurrentIndex(impact_ ? 1 : 0);
        showFunction(std::nullopt);
        if (!impact_)
            return functions_->clear();
        headline_->setText(toQt(describeImpact(*impact_)));
        notes_->setText(toQt(describeBuilds(*impact_)) + ' ' + toQtList(impact_->notes).join(' '));
        withRepair_->setVisible(!impact_->against.empty());
        showFailures();
        functions_->setRows(impact_->functions.size(), impactColumns(impact_));
        if (!impact_->functions.empty())
            showFunction(selectedRow().value_or(0));
    }

    void showFailures() {
        constexpr std::size_t mostAtOnce = 3;
        const std::size_t count = impact_->failedUnits.size();
        failures_->setVisible(count != 0);
        failures_->setRows(count, {textColumn(tr("Error"), [impact = impact_](std::size_t row) {
                                       return toQt(impact->failedUnits[row].error);
                                   }).stretched()});
        failures_->fitHeightTo(std::min(count, mostAtOnce));
    }

    void showFunction(std::optional<std::size_t> row) {
        function_ = row ? std::shared_ptr<const FunctionImpact>(impact_, &impact_->functions[*row]) : nullptr;
        functions_->setCurrentRow(row);
        code_->setFunction(impact_.get(), function_);
        optimizations_->setCurrentRow(std::nullopt);
        showOptimizations();
        if (function_ && !function_->optimizations.empty()) {
            optimizations_->setCurrentRow(0);
            code_->setPosition(function_->optimizations.front().position);
        }
    }

    void showOptimizations() {
        const bool folds = explorer().foldsNames();
        optimizations_->setRemark(function_ ? displayName(function_->name, function_->name.guid(), folds)
                                            : QString());
        if (function_)
            optimizations_->setRows(function_->optimizations.size(), optimizationColumns(function_, folds));
        else
            optimizations_->clear();
    }

    void select(const Position& position) {
        if (function_ && function_->function)
            explorer().select(
                {.function = function_->function, .file = position.file, .line = position.line});
    }

    std::optional<std::size_t> selectedRow() const {
        const FunctionId selected = explorer().selection().function;
        return impact_ && selected ? rowOf(impact_->functions, selected, &FunctionImpact::function)
                                   : std::nullopt;
    }

    /// A function that does not differ leaves the view as it is.
    void followSelection() {
        const std::optional<std::size_t> row = selectedRow();
        if (!row)
            return;
        if (row != functions_->currentRow())
            showFunction(row);
        code_->setPosition({.file = explorer().selection().file, .line = explorer().selection().line});
    }

    ImpactRun& run_;
    QStackedWidget* pages_;
    QLabel* setback_;
    QWidget* starters_ = nullptr;
    QLabel* headline_;
    QLabel* notes_;
    QPushButton* withRepair_ = nullptr;
    Table* functions_;
    Table* optimizations_;
    Table* failures_;
    CodePanes* code_;
    std::shared_ptr<const Impact> impact_;
    std::shared_ptr<const FunctionImpact> function_;
};

const ViewRegistration<ImpactView> registration(
    {"impact", "Impact", 15,
     "What the losses cost: calls not inlined or promoted, loops not optimised, and the assembly."});

} // namespace
} // namespace pgolens
