#include "views/drawing/Drawing.h"
#include "views/shell/View.h"
#include "views/text/Text.h"
#include "views/triage/CandidateDialog.h"
#include "views/triage/Controls.h"
#include "views/triage/Deciding.h"
#include "views/triage/GroupsPanel.h"
#include "views/triage/ProposalCard.h"
#include "views/triage/QueuePanel.h"
#include "views/triage/SheetPane.h"
#include "views/triage/UnusedPanel.h"
#include "views/triage/project/ProjectKeeper.h"

#include <QtWidgets>

namespace pgolens {
namespace {

/// The key whose decision is all that tells two sets apart; none if there are several, or none.
std::optional<DecisionKey> onlyDifference(const Decisions& one, const Decisions& other) {
    std::set<DecisionKey> keys;
    for (const auto& [from, to] : {std::pair(&one, &other), std::pair(&other, &one)})
        for (const auto& [key, decision] : from->repairs)
            if (const auto found = to->repairs.find(key);
                found == to->repairs.end() || found->second != decision)
                keys.insert(key);
    return keys.size() == 1 ? std::optional(*keys.begin()) : std::nullopt;
}

/// The queue of losses, and for one of them the proposal to judge.
class TriageView : public View {
public:
    explicit TriageView(Explorer& explorer)
        : View(explorer), keeper_(explorer, this), groups_(new GroupsPanel(explorer, body())),
          queue_(new QueuePanel(explorer, body())), unused_(new UnusedPanel(explorer)),
          card_(new ProposalCard(explorer)), pane_(new SheetPane(explorer)),
          nothing_(paragraph({}, TextStyle::Muted)), pages_(new QStackedWidget) {
        QWidget* side =
            splitter("triage groups and queue", Qt::Vertical, {{groups_, 38}, {queue_, 62}, {unused_, 25}});
        side->setFocusProxy(queue_);
        setSidePanel(side);
        nothing_->setAlignment(Qt::AlignCenter);
        pages_->addWidget(column({card_, makeButtons(), pane_}, pane_));
        pages_->addWidget(nothing_);
        fill(body(), column({groups_->bar(), pages_}, pages_));
        setFocusProxy(pane_);
        addMenuAction(Menu::File, keeper_.saveAction());
        addMenuAction(Menu::File, keeper_.saveAsAction());

        connect(groups_, &GroupsPanel::groupChosen, this, &TriageView::showGroup);
        connect(groups_, &GroupsPanel::causesFound, this, &TriageView::showCard);
        connect(queue_, &QueuePanel::relisted, this, &TriageView::showCurrent);
        connect(queue_, &QueuePanel::activated, pane_, qOverload<>(&QWidget::setFocus));
        connect(pane_, &SheetPane::left, queue_, qOverload<>(&QWidget::setFocus));
        connect(&explorer, &Explorer::loaded, this, [this] { seen_ = this->explorer().decisions(); });
        connect(&explorer, &Explorer::decisionsChanged, this, &TriageView::revealChange);
    }

protected:
    QString whyUnavailable(const Analysis& analysis) const override {
        const Match& match = analysis.match();
        if (analysis.recoverer)
            return {};
        return !whyNotMatchable(match).empty()
                   ? tr("This profile cannot be repaired: %1.").arg(toQt(whyNotMatchable(match)))
                   : tr("Triage needs today's code. Add it under File > Change Inputs.");
    }

    void refresh(Changes changes) override {
        if (changes & Change::Profile) {
            pane_->showProposal(nullptr);
            groups_->findCauses();
            queue_->restrictTo({});
        }
        if (changes & Change::Match) {
            groups_->showVerdicts();
            queue_->reload();
            unused_->reload();
        }
        queue_->followSelection();
        if (changes != Changes(Change::Selection) || queue_->current() != shown_)
            showCurrent();
    }

private:
    QWidget* makeButtons() {
        QHBoxLayout* row = controlRow();
        row->setContentsMargins(12, 6, 12, 10);
        row->setSpacing(6);
        const auto add = [&](const QString& text, const QString& help, Qt::Key key,
                             std::function<void()> slot) {
            QAction* action = keyAction(card_, text, help, {key}, std::move(slot));
            row->addWidget(keyButton(action));
            return action;
        };
        const auto addVerdict = [&](const QString& text, const QString& help, Qt::Key key, Verdict verdict) {
            return add(text, help, key, [this, text, verdict] { judge(text, verdict); });
        };
        accept_ =
            addVerdict(tr("Accept"), tr("It is right: apply it, and go on"), Qt::Key_A, Verdict::Accepted);
        reject_ = addVerdict(tr("Reject"), tr("It is wrong: leave the record as it is, and go on"), Qt::Key_R,
                             Verdict::Rejected);
        addVerdict(tr("Ignore"), tr("This loss does not matter: take it off the queue"), Qt::Key_I,
                   Verdict::Ignored);
        row->addSpacing(10);
        add(tr("Pick function…"), tr("Give the record to another of today's functions"), Qt::Key_F,
            [this] { pick(); });
        reopen_ = add(tr("Reopen"), tr("Take back the verdict, the picked function and the pins"), Qt::Key_O,
                      [this] {
                          if (const Proposal* proposal = queue_->current())
                              changeDecision(explorer(), tr("Reopen"), proposal->key,
                                             [](Decision& decision) { decision = {}; });
                      });
        row->addStretch(1);
        const auto addTool = [&](QAction* action, const QString& text) {
            action->setIconText(text);
            QToolButton* button = buttonFor(action);
            button->setAccessibleName(text);
            button->setFocusPolicy(Qt::TabFocus);
            row->addWidget(button);
        };
        addTool(explorer().undoStack().createUndoAction(this), tr("Undo"));
        addTool(explorer().undoStack().createRedoAction(this), tr("Redo"));
        addTool(keeper_.saveAction(), tr("Save"));
        return row->parentWidget();
    }

    void showGroup() {
        const LossGroup* group = groups_->current();
        queue_->restrictTo(group ? llvm::ArrayRef(group->functions) : llvm::ArrayRef<FunctionId>());
        queue_->reload();
        queue_->goToListed();
        showCurrent();
    }

    void showCard() {
        if (shown_)
            card_->showProposal(*shown_, groups_->causeOf(shown_->function));
    }

    void showCurrent() {
        shown_ = queue_->current();
        pane_->showProposal(shown_);
        pages_->setCurrentIndex(shown_ ? 0 : 1);
        if (!shown_) {
            const bool isHealthy = explorer().analysis()->recovery->proposals.empty();
            return nothing_->setText(
                isHealthy ? tr("The compiler takes all of this profile, so there is nothing to triage.")
                          : tr("No loss is listed. The box above the queue shows the others."));
        }
        showCard();
        accept_->setEnabled(canJudge(*shown_, Verdict::Accepted));
        reject_->setEnabled(canJudge(*shown_, Verdict::Rejected));
        reopen_->setEnabled(decisionOn(explorer(), shown_->key) != Decision());
    }

    void judge(const QString& verb, Verdict verdict) {
        const Proposal* proposal = queue_->current();
        if (!proposal)
            return;
        changeDecision(explorer(), verb, proposal->key,
                       [verdict](Decision& decision) { decision.verdict = verdict; });
        if (!queue_->goToUndecided())
            explorer().notify(groups_->current()
                                  ? tr("No listed loss is open. G goes to the next group.")
                                  : tr("No listed loss is open. Ctrl+Shift+E exports the repaired profile."));
    }

    void pick() {
        if (!queue_->current())
            return;
        // The inputs may be loaded again while the dialog is open.
        const Proposal proposal = *queue_->current();
        const Name name = askForFunction(this, explorer(), proposal);
        if (name.empty())
            return;
        changeDecision(explorer(), tr("Pick a function for"), proposal.key,
                       [&](Decision& decision) { pickFunction(decision, proposal, name); });
    }

    /// Undo and redo go to the loss that they change, so that nothing happens out of sight.
    void revealChange() {
        const std::optional<DecisionKey> key = onlyDifference(seen_, explorer().decisions());
        seen_ = explorer().decisions();
        if (!key || !isVisible() || !explorer().analysis() ||
            (queue_->current() && queue_->current()->key == *key))
            return;
        const std::vector<Proposal>& proposals = explorer().analysis()->recovery->proposals;
        if (const std::optional<std::size_t> row = rowOf(proposals, *key, &Proposal::key))
            explorer().select({.function = proposals[*row].function});
    }

    ProjectKeeper keeper_;
    GroupsPanel* groups_;
    QueuePanel* queue_;
    UnusedPanel* unused_;
    ProposalCard* card_;
    SheetPane* pane_;
    QLabel* nothing_;
    QStackedWidget* pages_;
    QAction* accept_ = nullptr;
    QAction* reject_ = nullptr;
    QAction* reopen_ = nullptr;
    const Proposal* shown_ = nullptr;
    Decisions seen_;
};

const ViewRegistration<TriageView>
    registration({"triage", "Triage", 70,
                  "Judge where each loss belongs, with the trained and today's code side by side."});

} // namespace
} // namespace pgolens
