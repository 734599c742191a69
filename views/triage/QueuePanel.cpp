#include "views/triage/QueuePanel.h"

#include "core/project/ProjectFile.h"
#include "core/support/Format.h"
#include "views/drawing/Drawing.h"
#include "views/models/MatchColumns.h"
#include "views/text/Glossary.h"
#include "views/text/Text.h"
#include "views/triage/Controls.h"
#include "views/triage/Deciding.h"
#include "views/triage/sheet/Sheet.h"
#include "views/widgets/Table.h"

#include <QtWidgets>

namespace pgolens {
namespace {

enum class Shown : std::uint8_t { Queue, Undecided, Ignored };

bool isListed(const Proposal& proposal, Shown shown) {
    if (shown == Shown::Undecided)
        return proposal.verdict == Verdict::Open;
    return (proposal.verdict == Verdict::Ignored) == (shown == Shown::Ignored);
}

std::vector<Column> queueColumns(const std::shared_ptr<const Analysis>& analysis,
                                 const std::shared_ptr<const std::vector<const Proposal*>>& rows) {
    const std::shared_ptr<const Match> match(analysis, &analysis->match());
    const auto at = [analysis, rows](std::size_t row) -> const Proposal& { return *(*rows)[row]; };
    Column confidence = numberColumn(QObject::tr("Sure"), [at](std::size_t row) {
                            return at(row).confidence;
                        }).explained(QObject::tr("The confidence that the proposal is right."));
    confidence.text = [at](std::size_t row) {
        return at(row).newName.empty() ? u"–"_qs : confidenceText(at(row).confidence);
    };
    const auto repaired = [at, match](std::size_t row) { return (*match)[at(row).function].repair; };
    Column estimated = numberColumn(QObject::tr("Est."), [repaired](std::size_t row) {
                           return repaired(row).estimatedShare();
                       }).explained(QObject::tr("Its estimated share. %1").arg(explain("estimated")));
    estimated.text = [repaired](std::size_t row) {
        return repaired(row).estimated == 0 ? u"–"_qs
                                            : percentText(repaired(row).estimated, repaired(row).total());
    };
    const auto verdict = [at](std::size_t row) { return toQt(verdictName(at(row).verdict)); };
    return {
        functionColumn(match, [at](std::size_t row) { return at(row).function; })
            .withState([at, match](std::size_t row) { return (*match)[at(row).function].state; }),
        weightColumn(QObject::tr("Loss"), match->kind, [at](std::size_t row) { return at(row).loss; })
            .explained(QObject::tr("The weight that the compiler drops or misplaces without repair."))
            .breakingTies(),
        std::move(confidence),
        textColumn(QObject::tr("Verdict"), verdict),
        std::move(estimated),
        nameColumn(QObject::tr("Today"), [at](std::size_t row) { return Symbol{at(row).newName}; }).hidden(),
        textColumn(QObject::tr("Evidence"), [at](std::size_t row) {
            return toQt(at(row).evidence);
        }).hidden()};
}

} // namespace

QueuePanel::QueuePanel(Explorer& explorer, QWidget* scope)
    : explorer_(explorer), table_(new Table(explorer, tr("Queue"))), shown_(new QComboBox),
      progress_(paragraph({}, TextStyle::Muted)), leastConfidence_(new QSpinBox) {
    shown_->setObjectName("Losses to list");
    shown_->setAccessibleName(tr("Losses to list"));
    shown_->addItems({tr("not ignored"), tr("open"), tr("ignored")});
    table_->addTool(shown_);
    table_->sortBy(1);
    table_->offerEditor();
    fill(this, column({table_, belowRule(makeFooter(scope))}, table_));
    setFocusProxy(table_);

    keyAction(scope, tr("Next Loss"), {}, {Qt::Key_J}, [this] { step(1); });
    keyAction(scope, tr("Previous Loss"), {}, {Qt::Key_K}, [this] { step(-1); });
    keyAction(scope, tr("Next Open Loss"), {}, {Qt::Key_N}, [this] { goToUndecided(); });
    connect(shown_, &QComboBox::currentIndexChanged, this, [this] {
        reload();
        Q_EMIT relisted();
    });
    connect(table_, &Table::rowChosen, this,
            [this](std::size_t row) { explorer_.select({.function = (*rows_)[row]->function}); });
    connect(table_, &Table::rowActivated, this, &QueuePanel::activated);
}

QWidget* QueuePanel::makeFooter(QWidget* scope) {
    acceptAll_ =
        keyAction(scope, tr("Accept all"), tr("Accept every open proposal that is at least this sure"),
                  QKeySequence("Shift+A"), [this] { acceptAll(explorer_, leastConfidence_->value()); });
    leastConfidence_->setObjectName("Least confidence");
    leastConfidence_->setAccessibleName(tr("Least confidence"));
    leastConfidence_->setRange(0, 100);
    leastConfidence_->setSingleStep(5);
    leastConfidence_->setSuffix("%");
    leastConfidence_->setValue(confidencePercent(confidentPair));
    connect(leastConfidence_, &QSpinBox::valueChanged, this, &QueuePanel::showAcceptable);

    auto* row = new QHBoxLayout;
    row->addWidget(keyButton(acceptAll_));
    row->addWidget(plainLabel(tr("from")));
    row->addWidget(leastConfidence_);
    row->addStretch(1);
    auto* footer = new QWidget;
    auto* lines = new QVBoxLayout(footer);
    lines->setContentsMargins(8, 8, 8, 8);
    lines->addWidget(progress_);
    lines->addLayout(row);
    return footer;
}

void QueuePanel::reload() {
    const bool isSameProfile = analysis_ && analysis_->match().profile == explorer_.match()->profile;
    const FunctionId earlier = current_ && isSameProfile ? current_->function : FunctionId();
    analysis_ = explorer_.analysis();
    std::vector<const Proposal*> rows;
    current_ = nullptr;
    for (const Proposal& proposal : analysis_->recovery->proposals) {
        if (isListed(proposal, static_cast<Shown>(shown_->currentIndex())) &&
            (only_.empty() || only_.contains(proposal.function)))
            rows.push_back(&proposal);
        if (!rows.empty() && rows.back()->function == earlier)
            current_ = rows.back();
    }
    rows_ = std::make_shared<const std::vector<const Proposal*>>(std::move(rows));
    table_->setEmptyText(analysis_->recovery->proposals.empty() ? tr("Nothing is lost.")
                                                                : tr("There are none."));
    table_->setRows(rows_->size(), queueColumns(analysis_, rows_));
    showProgress();
    showAcceptable();
    followSelection();
}

const Proposal* QueuePanel::current() const {
    return current_;
}

void QueuePanel::goToListed() {
    if (!rows_->empty() && !rowOf(*rows_, current_))
        explorer_.select({.function = rows_->front()->function});
    followSelection();
}

void QueuePanel::followSelection() {
    // One that is not listed is still shown, so that an ignored loss can be reopened from any view.
    const std::vector<Proposal>& all = analysis_->recovery->proposals;
    if (const std::optional<std::size_t> selected =
            rowOf(all, explorer_.selection().function, &Proposal::function))
        current_ = &all[*selected];
    else if (!current_ && !rows_->empty())
        current_ = rows_->front();
    table_->setCurrentRow(rowOf(*rows_, current_));
}

std::pair<llvm::ArrayRef<std::uint32_t>, int> QueuePanel::order() const {
    const TableModel& model = *table_->model();
    // While a long table is being sorted, it shows the earlier rows, which are nearly always the same.
    if (model.arrangement()->rowCount != rows_->size())
        return {{}, -1};
    return {model.arrangement()->rows, table_->currentRow() ? model.positionOf(*table_->currentRow()) : -1};
}

void QueuePanel::step(int direction) {
    const auto [rows, position] = order();
    if (!rows.empty())
        explorer_.select(
            {.function =
                 (*rows_)[rows[std::clamp<int>(position + direction, 0, std::ssize(rows) - 1)]]->function});
    followSelection();
}

bool QueuePanel::goToUndecided() {
    const auto [rows, position] = order();
    for (std::size_t ahead = 1; ahead <= rows.size(); ++ahead) {
        const Proposal& proposal = *(*rows_)[rows[(position + ahead) % rows.size()]];
        if (decisionOn(explorer_, proposal.key).verdict == Verdict::Open) {
            explorer_.select({.function = proposal.function});
            followSelection();
            return true;
        }
    }
    return false;
}

void QueuePanel::showProgress() {
    const Match& match = analysis_->match();
    const std::vector<Proposal>& proposals = analysis_->recovery->proposals;
    std::size_t decided = 0;
    std::uint64_t repaired = 0;
    for (const Proposal& proposal : proposals) {
        decided += proposal.verdict == Verdict::Open ? 0 : 1;
        if (const Weights& weights = match[proposal.function].weights; proposal.applied)
            repaired = llvm::SaturatingAdd(repaired, weights[State::Recovered], weights[State::Suspect]);
    }
    const QString estimates = match.repair.estimated == 0
                                  ? QString()
                                  : tr(" Its result is %1 estimated.")
                                        .arg(percentText(match.repair.estimated, match.repair.total()));
    progress_->setText(proposals.empty()
                           ? QString()
                           : tr("%1 of %2 decided. Repair wins back %3 of the loss.")
                                     .arg(toQt(formatCount(decided)), toQt(formatCount(proposals.size())),
                                          percentText(repaired, match.weights.lost())) +
                                 estimates);
}

void QueuePanel::showAcceptable() {
    const auto count = llvm::count_if(analysis_->recovery->proposals, [this](const Proposal& proposal) {
        return isOpenFrom(proposal, leastConfidence_->value());
    });
    acceptAll_->setEnabled(count != 0);
    acceptAll_->setText(count == 0 ? tr("Accept all") : tr("Accept all (%1)").arg(toQt(formatCount(count))));
}

} // namespace pgolens
