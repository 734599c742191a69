#include "views/heatmap/FlowPane.h"

#include "core/callgraph/FilteredProfile.h"
#include "core/heat/FlowDiagram.h"
#include "views/drawing/DiagramPane.h"
#include "views/widgets/Widgets.h"

#include <QSpinBox>

namespace pgolens {

FlowPane::FlowPane(Explorer& explorer)
    : View(explorer), pane_(new DiagramPane(explorer, "Control flow", "control-flow.svg")),
      maxBlocks_(pane_->addNumber(tr("Blocks"), tr("The most blocks to show; of more, the hottest are"), 2,
                                  1000, 60)) {
    fill(body(), pane_);
    setFocusProxy(pane_);
    connect(maxBlocks_, &QSpinBox::valueChanged, this, &FlowPane::redraw);
    connect(pane_, &DiagramPane::retryRequested, this, &FlowPane::redraw);
    connect(pane_->canvas(), &DiagramCanvas::nodeActivated, this, [&explorer] { explorer.showView("ir"); });
    connect(pane_->canvas(), &DiagramCanvas::nodeChosen, this, [this](std::uint32_t place) {
        const Position position = positionOfBlock(*(*profile_->match())[function_].code, blocks_[place]);
        chosen_ = {.function = function_, .file = position.file, .line = position.line};
        this->explorer().select(chosen_);
    });
}

void FlowPane::refresh(Changes changes) {
    if (changes & Change::Profile)
        pane_->showMessage({});
    const Selection& selection = explorer().selection();
    if (!pane_->canvas()->picture() || profile_ != explorer().filtered() || function_ != selection.function)
        return redraw();
    painter_.cancel();
    pane_->cancelLayout();
    if (!(changes & Change::Selection) || selection == chosen_)
        return;
    chosen_ = {};
    if (const BlockId block = selectedBlock(); block && !placeOf(block))
        redraw();
    else
        pane_->canvas()->setCurrent(placeOf(block));
}

BlockId FlowPane::selectedBlock() const {
    const Selection& selection = explorer().selection();
    const FunctionMatch* function = explorer().selectedFunction();
    if (!function || !function->code)
        return {};
    if (selection.line != 0)
        return blockAtLine(*function->code, selection.file, selection.line);
    const SiteId site = selection.site ? function->sites[*selection.site].site : SiteId();
    return site ? (*function->code)[site].block : BlockId();
}

std::optional<std::uint32_t> FlowPane::placeOf(BlockId block) const {
    const auto found = std::ranges::find(blocks_, block);
    return found == blocks_.end() ? std::nullopt : std::optional<std::uint32_t>(found - blocks_.begin());
}

void FlowPane::redraw() {
    const FunctionMatch* selected = explorer().selectedFunction();
    if (!selected || !selected->code || selected->code->blocks.empty()) {
        painter_.cancel();
        pane_->setKey({});
        return pane_->showMessage(
            !explorer().match()->program ? tr("Open the code too, to see its control flow.")
            : !selected ? tr("Select a function to see its control flow.")
                        : tr("The code has no definition of this function, so it has no blocks."));
    }
    const std::shared_ptr<const FilteredProfile> profile = explorer().filtered();
    const FunctionId function = explorer().selection().function;
    const BlockId wanted = selectedBlock();
    pane_->cancelLayout();
    painter_.run(
        [=, limit = maxBlocks_->value()](Job&) {
            return drawControlFlow(*profile->match(), function, limit, wanted, profile->scale().metric,
                                   profile->contextWeights());
        },
        [=, this](FlowDiagram flow) {
            pane_->layOut(flow.diagram, [=, this](std::shared_ptr<const Picture> picture) {
                const bool keepPlace = std::exchange(function_, function) == function;
                profile_ = profile;
                blocks_ = flow.blocks;
                pane_->canvas()->setPicture(std::move(picture), placeOf(wanted), keepPlace);
                std::vector<LegendEntry> key;
                if (flow.hasCounts)
                    key.push_back(heatScale(tr("cold"), tr("hot")));
                for (const State state : flow.states)
                    key.push_back(LegendEntry::border(state));
                pane_->setKey(std::move(key));
            });
        });
}

} // namespace pgolens
