#pragma once

#include "core/callgraph/Pruning.h"
#include "core/compare/Difference.h"
#include "views/shell/View.h"

class QSpinBox;

namespace pgolens {

class DiagramPane;
class DifferenceSwitch;

class CallGraphView : public View {
    Q_OBJECT
public:
    explicit CallGraphView(Explorer& explorer);

protected:
    void refresh(Changes changes) override;

private:
    struct Data {
        std::shared_ptr<const FilteredProfile> profile;
        const CallGraph& graph;
        std::vector<Difference> differences;
    };

    /// Who has chosen the number of nodes.
    enum class Sizing : std::uint8_t { Fitting, Fitted, ByUser };

    void addControls();
    void setFittedNodes(int count);
    void rebuild();
    /// Prunes the graph again, and lays it out.
    void redraw(bool keepPlace);
    void followSelection();
    void lightContexts();
    void showKey();
    void choose(std::uint32_t place);
    void setFocused(bool focused);
    void expandCurrent();

    /// The node that stands for the explorer's selection; none if there is none.
    NodeId selectedNode() const;
    std::optional<std::uint32_t> placeOf(NodeId node) const;

    DiagramPane* pane_;
    DifferenceSwitch* difference_;
    QAction* focusAction_ = nullptr;
    QAction* collapseAction_ = nullptr;
    QSpinBox* maxNodes_ = nullptr;
    QSpinBox* callerDepth_ = nullptr;
    QSpinBox* calleeDepth_ = nullptr;

    std::shared_ptr<const Data> data_;
    /// What the canvas shows.
    PrunedGraph shown_;
    Sizing sizing_ = Sizing::Fitting;
    NodeId focus_;
    std::vector<NodeId> expanded_;
    /// The user's last choice in the graph, which may be a node that the selection cannot name.
    NodeId chosen_;
    Selection chosenSelection_;
    Runner builder_;
    Runner pruner_;
};

} // namespace pgolens
