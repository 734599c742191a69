#include "core/infer/Propagation.h"

#include "core/profile/CorruptCounters.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <queue>

#include <algorithm>
#include <functional>
#include <utility>

namespace pgolens {
namespace {

/// Less than this is what rounding leaves of shares that add up to 1.
constexpr double leastShare = 1e-14;

/// Gaussian elimination on the graph: a block is removed, and its predecessors get edges to its successors.
/// Taking the block that adds the fewest edges first keeps control-flow graphs sparse.
class Elimination {
public:
    Elimination(const Function& function, llvm::ArrayRef<double> shares, std::vector<double> sources)
        : nodes_(function.blocks.size()), sources_(std::move(sources)) {
        for (const auto [edge, share] : llvm::zip_equal(function.edges, shares))
            if (edge.from && edge.to && share > 0) {
                link(edge.from.index(), edge.to.index(), share);
                nodes_[edge.from.index()].lost -= share;
            }
        for (Node& node : nodes_)
            node.lost = node.lost < leastShare ? 0 : node.lost;
    }

    std::vector<double> solve(llvm::ArrayRef<double> endless) && {
        using Entry = std::pair<std::size_t, std::uint32_t>;
        std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
        for (std::uint32_t node = 0; node < nodes_.size(); ++node)
            queue.emplace(fillOf(node), node);
        std::vector<Removal> removals;
        while (!queue.empty()) {
            const auto [fill, node] = queue.top();
            queue.pop();
            if (nodes_[node].isRemoved || fill != fillOf(node))
                continue;
            removals.push_back(remove(node));
            for (const std::uint32_t neighbour : llvm::make_first_range(removals.back().incoming))
                queue.emplace(fillOf(neighbour), neighbour);
            for (const std::uint32_t neighbour : llvm::make_first_range(nodes_[node].successors))
                queue.emplace(fillOf(neighbour), neighbour);
        }

        std::vector<double> counts(nodes_.size());
        for (const Removal& removal : llvm::reverse(removals)) {
            double entering = sources_[removal.node];
            for (const auto& [from, share] : removal.incoming)
                entering += counts[from] * share;
            const double turning = entering > 0 ? std::max(entering, endless[removal.node]) : 0;
            counts[removal.node] =
                std::min(removal.leaving > leastShare ? entering / removal.leaving : turning,
                         static_cast<double>(leastCorruptCount));
        }
        return counts;
    }

private:
    struct Node {
        /// Without the node itself: what goes round is whatever does not leave.
        llvm::SmallDenseMap<std::uint32_t, double, 4> successors;
        llvm::SmallDenseSet<std::uint32_t, 4> predecessors;
        double lost = 1;
        bool isRemoved = false;
    };
    struct Removal {
        std::uint32_t node = 0;
        /// The share of its executions that do not come straight back.
        double leaving = 0;
        llvm::SmallVector<std::pair<std::uint32_t, double>, 2> incoming;
    };

    std::size_t fillOf(std::uint32_t node) const {
        return std::size_t{nodes_[node].predecessors.size()} * nodes_[node].successors.size();
    }

    void link(std::uint32_t from, std::uint32_t to, double share) {
        if (from == to)
            return;
        nodes_[from].successors[to] += share;
        nodes_[to].predecessors.insert(from);
    }

    Removal remove(std::uint32_t index) {
        Node& node = nodes_[index];
        node.isRemoved = true;
        // A sum of what leaves, where one less what stays would lose all precision in a long loop.
        Removal removal = {index, node.lost};
        for (const auto& [to, share] : node.successors) {
            removal.leaving += share;
            nodes_[to].predecessors.erase(index);
        }
        const double turns = removal.leaving > leastShare ? 1 / removal.leaving : 0;
        for (const auto& [to, share] : node.successors)
            sources_[to] += sources_[index] * share * turns;
        for (const std::uint32_t from : node.predecessors) {
            const double entering = nodes_[from].successors.lookup(index);
            nodes_[from].successors.erase(index);
            removal.incoming.emplace_back(from, entering);
            nodes_[from].lost += turns > 0 ? entering * node.lost * turns : entering;
            for (const auto& [to, share] : node.successors)
                link(from, to, entering * share * turns);
        }
        return removal;
    }

    std::vector<Node> nodes_;
    std::vector<double> sources_;
};

} // namespace

std::vector<double> propagate(const Function& function, llvm::ArrayRef<double> shares,
                              std::vector<double> sources, llvm::ArrayRef<double> endless) {
    return Elimination(function, shares, std::move(sources)).solve(endless);
}

} // namespace pgolens
