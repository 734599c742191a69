#include "views/triage/SheetPane.h"

#include "core/support/Format.h"
#include "views/drawing/Drawing.h"
#include "views/sources/Sources.h"
#include "views/text/Text.h"
#include "views/triage/Controls.h"
#include "views/triage/Deciding.h"
#include "views/triage/sheet/SheetView.h"

#include <QAction>
#include <QBoxLayout>
#include <QButtonGroup>
#include <QComboBox>
#include <QDir>
#include <QPushButton>

namespace pgolens {
namespace {

/// The baseline's folders and those above them, then the user's source roots.
QStringList trainedRoots(const Explorer& explorer) {
    constexpr std::size_t mostInputs = 16;
    QStringList roots;
    for (const std::string& input : llvm::ArrayRef(explorer.inputs().baselines).take_front(mostInputs))
        for (const char* up : {"", "/..", "/../.."})
            roots << QDir::cleanPath(toQt(input) + up);
    roots.removeDuplicates();
    return roots + explorer.sourceRoots();
}

} // namespace

SheetPane::SheetPane(Explorer& explorer)
    : explorer_(explorer), view_(new SheetView), callees_(new QComboBox),
      differences_(plainLabel({}, TextStyle::Muted)),
      pair_(new ShortLabel(TextStyle::Normal, Qt::ElideMiddle)), evidence_(new ShortLabel(TextStyle::Muted)) {
    auto* footer = new QWidget;
    auto* lines = new QVBoxLayout(footer);
    lines->setContentsMargins(12, 6, 12, 6);
    lines->setSpacing(2);
    lines->addWidget(pair_);
    lines->addWidget(evidence_);
    fill(this, column({makeControls(), view_, belowRule(footer)}, view_));
    setFocusProxy(view_);

    connect(view_, &SheetView::stateChanged, this, &SheetPane::showState);
    connect(view_, &SheetView::cursorMoved, this, &SheetPane::selectLine);
    connect(view_, &SheetView::pinRequested, this, &SheetPane::pin);
    connect(view_, &SheetView::left, this, &SheetPane::left);
    showState();
}

QWidget* SheetPane::makeControls() {
    QHBoxLayout* row = controlRow();
    grains_ = addChoices(row, {{"Source lines", tr("Source"), tr("The lines of the source (1)")},
                               {"Blocks", tr("Blocks"), tr("Basic blocks, each with its calls (2)")},
                               {"Calls", tr("Calls"), tr("Calls and value sites alone (3)")}});
    connect(grains_, &QButtonGroup::idClicked, this, [this](int id) {
        request_.grain = static_cast<Grain>(id);
        load();
    });
    for (QAbstractButton* button : grains_->buttons()) {
        button->setFocusPolicy(Qt::TabFocus);
        keyAction(this, button->text(), {}, QString::number(grains_->id(button) + 1),
                  [button] { button->click(); });
    }
    const auto goToDifference = [this](bool forward) {
        view_->setFocus();
        view_->goToDifference(forward);
    };
    next_ = keyAction(view_, tr("Next"), tr("Go to the next difference; with Shift, to the one before"),
                      {Qt::Key_D}, [goToDifference] { goToDifference(true); });
    keyAction(this, tr("Previous"), {}, QKeySequence("Shift+D"), [goToDifference] { goToDifference(false); });
    pin_ = keyAction(view_, tr("Pin"),
                     tr("Pair this block or call with one on the other side, or drag it there"), {Qt::Key_P},
                     [this] { view_->pin(); });
    unpin_ = keyAction(view_, tr("Unpin"), tr("Leave this pair to pgolens again"), {Qt::Key_U},
                       [this] { unpin(); });
    callees_->setObjectName("Code to show");
    callees_->setAccessibleName(tr("Code to show"));
    callees_->setToolTip(tr("The function, or a changed callee that is inlined into it (C)"));
    callees_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    callees_->setMinimumContentsLength(12);
    callees_->setMaximumWidth(60 * fontMetrics().averageCharWidth());
    callees_->setFocusPolicy(Qt::TabFocus);
    callees_->hide();
    connect(callees_, &QComboBox::activated, this, [this](int index) {
        openCallee(index == 0 ? std::nullopt : std::optional<std::size_t>(index - 1));
    });
    keyAction(callees_, tr("Callee"), {}, {Qt::Key_C}, [this] { openNextCallee(); });
    row->addSpacing(8);
    row->addWidget(callees_, 20);
    row->addStretch(1);
    row->addWidget(differences_);
    row->addSpacing(4);
    row->addWidget(keyButton(next_));
    row->addSpacing(12);
    row->addWidget(keyButton(pin_));
    row->addWidget(keyButton(unpin_));
    return row->parentWidget();
}

void SheetPane::showProposal(const Proposal* proposal) {
    if (!proposal || proposal->function != request_.proposal.function ||
        proposal->after != request_.proposal.after)
        request_.callee.reset();
    request_.analysis = proposal ? explorer_.analysis() : nullptr;
    request_.proposal = proposal ? *proposal : Proposal();
    load();
}

void SheetPane::load() {
    if (!request_.analysis) {
        runner_.cancel();
        callees_->hide();
        return view_->setSheet(nullptr);
    }
    const DecisionKey& key = request_.proposal.key;
    request_.decisions.repairs = {{key, decisionOn(explorer_, key)}};
    request_.roots = {trainedRoots(explorer_), searchRoots(explorer_)};
    if (!request_.lineCounts || !request_.lineCounts->isFor(*request_.analysis))
        request_.lineCounts = std::make_shared<LineCounts>(*request_.analysis);
    runner_.run([request = request_](Job&) { return shareLarge(makeSheet(request)); },
                [this](std::shared_ptr<const Sheet> sheet) {
                    grains_->button(static_cast<int>(sheet->grain))->setChecked(true);
                    listCallees(*sheet);
                    view_->setSheet(std::move(sheet));
                });
}

void SheetPane::listCallees(const Sheet& sheet) {
    callees_->clear();
    callees_->addItem(
        tr("Its own code; %1 (C)").arg(toQt(formatAmount(sheet.callees.size(), "changed callee"))));
    for (const ChangedCallee& callee : sheet.callees)
        callees_->addItem(tr("Inlined %1 (%2)").arg(callee.name, callee.change));
    callees_->setCurrentIndex(sheet.shownCallee ? static_cast<int>(*sheet.shownCallee) + 1 : 0);
    callees_->setVisible(!sheet.callees.empty());
}

void SheetPane::openCallee(std::optional<std::size_t> index) {
    if (const FunctionId function = index ? view_->sheet()->callees[*index].function : FunctionId())
        return explorer_.select({.function = function});
    request_.callee = index;
    load();
}

/// The one at the cursor, else the next in the list, and after the last the function itself.
void SheetPane::openNextCallee() {
    const Sheet& sheet = *view_->sheet();
    if (const std::optional<Spot> spot = view_->current(); spot && sheet[*spot].callee)
        return openCallee(sheet[*spot].callee);
    const std::size_t next = sheet.shownCallee ? *sheet.shownCallee + 1 : 0;
    openCallee(next < sheet.callees.size() ? std::optional(next) : std::nullopt);
}

void SheetPane::showState() {
    const Sheet* sheet = view_->sheet();
    const std::optional<Spot> spot = view_->current();
    const bool hasBothSides = spot && sheet->absences.trained.isEmpty() && sheet->absences.today.isEmpty();
    pin_->setEnabled(hasBothSides && (view_->pinning() || !(*sheet)[*spot].parts.empty()));
    unpin_->setEnabled(spot && !sheet->pinsAt(*spot).empty());
    next_->setEnabled(spot && !sheet->differences.empty());
    differences_->setText(hasBothSides ? toQt(formatAmount(sheet->differences.size(), "difference"))
                                       : QString());

    QString text = spot ? sheet->describe(*spot) : QString();
    if (const std::optional<Spot> marked = view_->pinning())
        text = tr("Pinning: %1\nChoose its partner on the other side, and press Enter. Esc cancels.")
                   .arg(toQt(printable(sheet->parts(marked->side)[(*sheet)[*marked].parts.front()].label)));
    pair_->display(text.section('\n', 0, 0));
    evidence_->display(text.section('\n', 1));
    announce(view_, text);
}

void SheetPane::selectLine() {
    const Sheet& sheet = *view_->sheet();
    if (const Spot spot = *view_->current();
        spot.side == Side::Today && sheet.function == request_.proposal.function)
        explorer_.select(
            {.function = sheet.function, .file = sheet.excerpts.today.start.file, .line = sheet[spot].line});
}

void SheetPane::pin(Spot one, Spot other) {
    const std::optional<Sides<std::string>> anchors = view_->sheet()->pinBetween(one, other);
    if (!anchors)
        return explorer_.notify(tr("A block can only be pinned to a block, and a call to a call."));
    changeDecision(explorer_, tr("Pin"), view_->sheet()->key, [&anchors](Decision& decision) {
        std::erase_if(decision.pins, [&](const auto& pin) { return pin.second == anchors->today; });
        decision.pins[anchors->trained] = anchors->today;
        // The pin would have no effect on a record that is left as it is.
        if (decision.verdict != Verdict::Accepted)
            decision.verdict = Verdict::Open;
    });
}

void SheetPane::unpin() {
    changeDecision(explorer_, tr("Unpin"), view_->sheet()->key, [this](Decision& decision) {
        for (const std::string& anchor : view_->sheet()->pinsAt(*view_->current()))
            decision.pins.erase(anchor);
    });
}

} // namespace pgolens
