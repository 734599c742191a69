#pragma once

#include "views/shell/View.h"

class QSpinBox;

namespace pgolens {

class DiagramPane;

/// The selected function's control-flow graph.
class FlowPane : public View {
    Q_OBJECT
public:
    explicit FlowPane(Explorer& explorer);

protected:
    void refresh(Changes changes) override;

private:
    void redraw();
    /// The block of the selected site or line; none if there is none.
    BlockId selectedBlock() const;
    std::optional<std::uint32_t> placeOf(BlockId block) const;

    DiagramPane* pane_;
    QSpinBox* maxBlocks_;
    /// What the canvas shows.
    std::shared_ptr<const FilteredProfile> profile_;
    FunctionId function_;
    std::vector<BlockId> blocks_;
    /// What the last choice of a block selected. Several blocks may start on one line.
    Selection chosen_;
    Runner painter_;
};

} // namespace pgolens
