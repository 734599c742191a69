#include "core/infer/Flow.h"

#include <llvm/Transforms/Utils/SampleProfileInference.h>

#include <bit>

namespace pgolens {
namespace {

/// The solver's capacities end at 2^50, so larger counts lose their low bits.
unsigned shiftFor(const PartialFlow& known) {
    std::uint64_t largest = 0;
    for (const std::optional<std::uint64_t>& count :
         llvm::concat<const std::optional<std::uint64_t>>(known.blocks, known.edges))
        largest = std::max(largest, count.value_or(0));
    const auto width = static_cast<unsigned>(std::bit_width(largest));
    return width - std::min(width, 36U);
}

std::vector<bool> blocksThatCanLeave(const Function& function) {
    std::vector<std::vector<BlockId>> predecessors(function.blocks.size());
    std::vector<BlockId> pending;
    for (const Edge& edge : llvm::drop_begin(function.edges))
        (edge.to ? predecessors[edge.to.index()] : pending).push_back(edge.from);
    std::vector<bool> canLeave(function.blocks.size());
    while (!pending.empty()) {
        const BlockId block = pending.back();
        pending.pop_back();
        if (!canLeave[block.index()])
            llvm::append_range(pending, predecessors[block.index()]);
        canLeave[block.index()] = true;
    }
    return canLeave;
}

/// A function in the form that the solver needs: one entry, no parallel edges or self-loops, and a way out of
/// every block.
class Network {
public:
    Network(const Function& function, const PartialFlow& known)
        : shift_(shiftFor(known)), nodes_(function.blocks.size()), jumps_(function.edges.size()) {
        const std::vector<BlockId> order = forwardOrder(function);
        addNode(known.edges.front());
        for (const BlockId block : order)
            nodes_[block.index()] = addNode(known.blocks[block.index()]);
        jumps_.front() = addJump(0, *nodes_.front(), std::nullopt);
        const std::vector<bool> canLeave = blocksThatCanLeave(function);
        for (const BlockId block : order) {
            const std::size_t from = *nodes_[block.index()];
            llvm::SmallDenseSet<std::size_t, 8> reached = {from};
            for (std::uint32_t index = function[block].edges.begin; index < function[block].edges.end;
                 ++index) {
                const BlockId target = function.edges[index].to;
                if (!target)
                    continue;
                const std::size_t to = *nodes_[target.index()];
                // Only a node can hold a known 0, or a second way between two nodes.
                if (reached.insert(to).second && known.edges[index] != 0) {
                    jumps_[index] = addJump(from, to, known.edges[index]);
                    continue;
                }
                const std::size_t middle = addNode(known.edges[index]);
                jumps_[index] = addJump(from, middle, std::nullopt);
                addJump(middle, to, std::nullopt);
            }
            if (!canLeave[block.index()])
                addJump(from, addNode(0), std::nullopt);
        }
        for (llvm::FlowJump& jump : flow_.Jumps) {
            flow_.Blocks[jump.Source].SuccJumps.push_back(&jump);
            flow_.Blocks[jump.Target].PredJumps.push_back(&jump);
        }
    }

    Flow solve(const Function& function) {
        llvm::ProfiParams costs;
        costs.JoinIslands = true;
        costs.CostBlockInc = costs.CostJumpInc = costs.CostJumpFTInc = 10;
        costs.CostBlockDec = costs.CostJumpDec = costs.CostJumpFTDec = 20;
        costs.CostBlockZeroInc = 12;
        costs.CostBlockEntryInc = costs.CostBlockEntryDec = 1000;
        costs.CostJumpUnknownInc = costs.CostJumpUnknownFTInc = 1;
        llvm::applyFlowInference(costs, flow_);

        Flow flow;
        for (const std::optional<std::size_t>& node : nodes_)
            flow.blocks.push_back(node ? flow_.Blocks[*node].Flow << shift_ : 0);
        for (const auto [edge, jump] : llvm::zip_equal(function.edges, jumps_))
            flow.edges.push_back(jump ? flow_.Jumps[*jump].Flow << shift_ : flow.blocks[edge.from.index()]);
        return flow;
    }

private:
    std::size_t addNode(std::optional<std::uint64_t> count) {
        flow_.Blocks.push_back({flow_.Blocks.size(), count.value_or(0) >> shift_, !count});
        return flow_.Blocks.size() - 1;
    }

    std::size_t addJump(std::size_t from, std::size_t to, std::optional<std::uint64_t> count) {
        const std::uint64_t weight = count.value_or(0) >> shift_;
        flow_.Jumps.push_back({from, to, weight, weight == 0});
        return flow_.Jumps.size() - 1;
    }

    unsigned shift_;
    llvm::FlowFunction flow_;
    std::vector<std::optional<std::size_t>> nodes_;
    std::vector<std::optional<std::size_t>> jumps_;
};

} // namespace

std::vector<BlockId> forwardOrder(const Function& function) {
    std::vector<BlockId> order;
    std::vector<bool> isSeen(function.blocks.size());
    std::vector<std::pair<BlockId, std::uint32_t>> path = {{BlockId(0), 0}};
    isSeen.front() = true;
    while (!path.empty()) {
        const BlockId block = path.back().first;
        const llvm::ArrayRef<Edge> edges = function.edgesOf(function[block]);
        if (path.back().second == edges.size()) {
            order.push_back(block);
            path.pop_back();
        } else if (const BlockId next = edges[path.back().second++].to; next && !isSeen[next.index()]) {
            isSeen[next.index()] = true;
            path.emplace_back(next, 0);
        }
    }
    std::ranges::reverse(order);
    return order;
}

Flow conserveFlow(const Function& function, const PartialFlow& known) {
    return Network(function, known).solve(function);
}

} // namespace pgolens
