#include "views/heatmap/IrPane.h"

#include "core/diagram/Labels.h"
#include "core/diagram/Palette.h"
#include "core/jobs/Annotation.h"
#include "core/jobs/RepairJob.h"
#include "core/match/BlockNames.h"
#include "core/support/Format.h"
#include "views/drawing/Drawing.h"
#include "views/heatmap/CodeView.h"
#include "views/text/Text.h"
#include "views/widgets/Widgets.h"

#include <QBoxLayout>
#include <QCheckBox>

namespace pgolens {
namespace {

constexpr std::size_t unitsKept = 4;

bool comesFrom(const IrLine& line, const Position& position) {
    return llvm::any_of(line.frames, [&](const Position& frame) {
        return frame.line == position.line && frame.file == position.file;
    });
}

} // namespace

IrPane::IrPane(Explorer& explorer)
    : View(explorer), code_(new CodeView(tr("IR"), Language::Ir)), repaired_(new QCheckBox(tr("Repaired"))) {
    QHBoxLayout* row = controlRow();
    row->addWidget(plainLabel(tr("IR as the profile loader leaves it"), TextStyle::Muted), 1);
    repaired_->setObjectName("Repaired IR");
    repaired_->setToolTip(pgolens::toolTip({}, {tr("Load the repaired profile in place of the given one")}));
    row->addWidget(repaired_);
    connect(repaired_, &QCheckBox::toggled, this, [this] {
        forgetUnits();
        refresh({});
    });
    fill(body(), column({row->parentWidget(), code_}, code_));
    setFocusProxy(code_);
    connect(code_, &CodeView::rowChosen, this, [this](int index) {
        if (const std::vector<Position>& frames = shown_->listing.lines[index].frames; !frames.empty())
            this->explorer().select(
                {.function = shown_->function, .file = frames.front().file, .line = frames.front().line});
    });
}

bool IrPane::showsRepair() const {
    return repaired_->isChecked() && explorer().analysis()->recoverer;
}

void IrPane::forgetUnits() {
    repair_.reset();
    units_.clear();
    unitLoader_.cancel();
    showMessage({});
}

void IrPane::refresh(Changes changes) {
    repaired_->setVisible(explorer().analysis()->recoverer != nullptr);
    if (changes & Change::Profile || (changes & Change::Match && showsRepair()))
        forgetUnits();
    const FunctionMatch* function = explorer().selectedFunction();
    if (!function || !function->code)
        return showMessage(!explorer().match()->program ? tr("Open the code too, to see its IR.")
                           : !function ? tr("Select a function to see its IR.")
                                       : tr("The code has no definition of this function, so it has no IR."));
    if (!shown_ || shown_->match != explorer().match() || shown_->function != explorer().selection().function)
        loadFunction();
    else
        followSelection();
}

void IrPane::showMessage(const QString& message) {
    functionLoader_.cancel();
    shown_.reset();
    code_->setMessage(message);
}

void IrPane::loadUnit(const Unit* unit) {
    showMessage(tr("Loading the profile into %1…").arg(toQt(unit->name)));
    if (unitLoader_.isRunning() && loading_ == unit)
        return;
    loading_ = unit;
    // The match whose profile was loaded, and the result.
    using Loaded = std::pair<std::shared_ptr<const Match>, std::shared_ptr<const UnitListing>>;
    unitLoader_.run(
        [unit, match = showsRepair() ? repair_ : explorer().match(), analysis = explorer().analysis(),
         open = explorer().analyses(), inputs = explorer().inputs(),
         decisions = explorer().decisions()](Job& job) mutable -> Expected<Loaded> {
            if (Error error = match ? Error::success()
                                    : repairedMatch(*analysis, open, inputs, decisions, job).moveInto(match))
                return error;
            Expected<std::string> text = annotatedText(unit->source, *match, inputs.profileOptions, job);
            if (!text)
                return text.takeError();
            Expected<std::shared_ptr<const UnitListing>> listing =
                UnitListing::create(*text, unit->source.path, job);
            if (!listing)
                return listing.takeError();
            return Loaded(match, *listing);
        },
        [this, unit, isRepaired = showsRepair()](Expected<Loaded> loaded) {
            if (!loaded)
                return showMessage(
                    tr("The IR cannot be shown. %1").arg(toQt(llvm::toString(loaded.takeError()))));
            if (isRepaired)
                repair_ = loaded->first;
            units_.insert(units_.begin(), {unit, std::move(loaded->second)});
            units_.resize(std::min(units_.size(), unitsKept));
            refresh({});
        });
}

void IrPane::loadFunction() {
    const Unit* unit = explorer().selectedFunction()->code.unit;
    const auto known = llvm::find_if(units_, [&](const auto& entry) { return entry.first == unit; });
    if (known == units_.end())
        return loadUnit(unit);
    functionLoader_.run(
        [listings = known->second, match = explorer().match(),
         function = explorer().selection().function](Job&) -> Expected<std::shared_ptr<const Shown>> {
            Expected<IrListing> listing = listings->listingOf((*match)[function]);
            if (!listing)
                return listing.takeError();
            std::uint64_t highest = 0;
            for (const IrBlock& block : listing->blocks)
                highest = std::max(highest, block.count.value_or(0));
            return shareLarge(Shown{match, function, std::move(*listing), highest});
        },
        [this](Expected<std::shared_ptr<const Shown>> shown) {
            if (!shown)
                return showMessage(sentence(toQt(llvm::toString(shown.takeError()))));
            const bool isSame = shown_ && shown_->function == (*shown)->function;
            shown_ = std::move(*shown);
            code_->setRows(int(shown_->listing.lines.size()),
                           [rows = shown_](int index) { return rows->rowAt(index); });
            if (!isSame) {
                code_->setCurrent(-1);
                const auto hottest = llvm::find_if(shown_->listing.lines, [&](const IrLine& line) {
                    return line.block && shown_->listing.blocks[*line.block].count == shown_->highest;
                });
                code_->openAt(0, hottest == shown_->listing.lines.end()
                                     ? 0
                                     : int(hottest - shown_->listing.lines.begin()));
            }
            followSelection();
        });
}

void IrPane::followSelection() {
    const Selection& selection = explorer().selection();
    const Position linked =
        selection.line != 0 || selection.site ? positionOf(selection, *explorer().match()) : Position();
    code_->setLinked(
        [rows = shown_, linked](int index) { return comesFrom(rows->listing.lines[index], linked); });
    const std::vector<IrLine>& lines = shown_->listing.lines;
    if (linked.line == 0 || (code_->current() >= 0 && comesFrom(lines[code_->current()], linked)))
        return;
    const auto first =
        std::ranges::find_if(lines, [&](const IrLine& line) { return comesFrom(line, linked); });
    code_->setCurrent(first == lines.end() ? -1 : int(first - lines.begin()));
}

CodeRow IrPane::Shown::rowAt(int index) const {
    const IrLine& line = listing.lines[index];
    const FunctionMatch& owner = (*match)[function];
    CodeRow row = {.text = toQt(line.text)};
    row.style = line.kind == IrLineKind::Label      ? CodeRow::Style::Label
                : line.kind == IrLineKind::Metadata ? CodeRow::Style::Metadata
                                                    : CodeRow::Style::Code;
    if (!line.block)
        return row;
    const IrBlock& block = listing.blocks[*line.block];
    row.state = heaviestState(owner.weights, owner.state);
    row.description = block.block ? toQt(blockName(*owner.code, block.block)) : tr("block");
    // The IR's own label is the number of a value, or a name from the front end.
    if (block.block && line.kind == IrLineKind::Label)
        row.text = row.text.section(';', 0, 0).trimmed() + "  ; " + row.description +
                   (row.text.contains(';') ? ',' + row.text.section(';', 1) : QString());
    if (block.count) {
        row.heat = heatOf(*block.count, highest);
        row.description += ": " + toQt(formatCount(*block.count));
        row.description += isEstimated(owner, block.block) ? tr(", estimated") : "";
    }
    if (line.kind == IrLineKind::Label)
        row.count =
            block.count
                ? toQt(markIfEstimated(formatShortCount(*block.count), isEstimated(owner, block.block)))
            : isLoss(row.state) ? "?"
                                : "";
    row.description += '\n' + stateText(row.state);
    for (const auto& [depth, frame] : llvm::enumerate(line.frames))
        row.description += '\n' + (depth == 0 ? tr("From %1") : tr("inlined at %1")).arg(positionText(frame));
    if (line.kind == IrLineKind::Instruction && !line.frames.empty())
        row.number = line.frames.back().line;
    return row;
}

} // namespace pgolens
