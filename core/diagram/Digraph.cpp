#include "core/diagram/Digraph.h"

#include <llvm/ADT/DenseSet.h>

#include <queue>

#include <numeric>

namespace pgolens {
namespace {

/// The search for bridges takes the widest paths first, so what lies beyond this many nodes is light.
constexpr std::size_t longestSearch = 5000;

} // namespace

Digraph::Digraph(std::size_t nodeCount, std::vector<Arc> arcs)
    : nodeCount_(nodeCount), arcs_(std::move(arcs)), leaving_(groupBy(&Arc::from)),
      entering_(groupBy(&Arc::to)) {}

Digraph::Adjacency Digraph::groupBy(std::uint32_t Arc::* end) const {
    Adjacency adjacency{std::vector<std::uint32_t>(nodeCount_ + 1), std::vector<std::uint32_t>(arcs_.size())};
    for (const Arc& arc : arcs_)
        ++adjacency.starts[arc.*end + 1];
    std::partial_sum(adjacency.starts.begin(), adjacency.starts.end(), adjacency.starts.begin());
    std::iota(adjacency.arcs.begin(), adjacency.arcs.end(), 0);
    std::ranges::sort(adjacency.arcs, [&](std::uint32_t left, std::uint32_t right) {
        return std::tie(arcs_[left].*end, arcs_[right].weight, left) <
               std::tie(arcs_[right].*end, arcs_[left].weight, right);
    });
    return adjacency;
}

std::vector<std::uint32_t> Digraph::postOrder() const {
    std::vector<std::uint32_t> order;
    std::vector<bool> seen(nodeCount_);
    std::vector<std::pair<std::uint32_t, llvm::ArrayRef<std::uint32_t>>> path;
    const auto enter = [&](std::uint32_t node) {
        if (!seen[node])
            path.emplace_back(node, leaving(node));
        seen[node] = true;
    };
    // Starting at the roots cuts each cycle at the arc that leads back to where it is entered.
    for (const bool rootsOnly : {true, false})
        for (std::uint32_t start = 0; start < nodeCount_; ++start) {
            if (!rootsOnly || entering(start).empty())
                enter(start);
            while (!path.empty()) {
                auto& [node, rest] = path.back();
                if (rest.empty()) {
                    order.push_back(node);
                    path.pop_back();
                } else {
                    enter(arcs_[rest.consume_front()].to);
                }
            }
        }
    return order;
}

std::vector<std::vector<std::uint32_t>> Digraph::components() const {
    std::vector<std::vector<std::uint32_t>> components;
    std::vector<bool> seen(nodeCount_);
    const std::vector<std::uint32_t> order = postOrder();
    for (const std::uint32_t start : llvm::reverse(order)) {
        if (seen[start])
            continue;
        seen[start] = true;
        std::vector<std::uint32_t>& component = components.emplace_back(1, start);
        for (std::size_t next = 0; next < component.size(); ++next)
            for (const std::uint32_t arc : entering(component[next]))
                if (const std::uint32_t from = arcs_[arc].from; !seen[from]) {
                    seen[from] = true;
                    component.push_back(from);
                }
    }
    return components;
}

std::vector<Arc> Digraph::bridges(llvm::ArrayRef<std::uint32_t> kept) const {
    const llvm::DenseSet<std::uint32_t> isKept(kept.begin(), kept.end());
    std::vector<Arc> bridges;
    for (const std::uint32_t source : kept) {
        llvm::DenseSet<std::uint32_t> seen = {source};
        for (const std::uint32_t arc : leaving(source))
            if (isKept.contains(arcs_[arc].to))
                seen.insert(arcs_[arc].to);

        std::priority_queue<std::pair<std::uint64_t, std::uint32_t>> frontier;
        const auto follow = [&](std::uint32_t node, std::uint64_t width) {
            for (const std::uint32_t arc : leaving(node).take_front(longestSearch))
                if (!seen.contains(arcs_[arc].to))
                    frontier.emplace(std::min(width, arcs_[arc].weight), arcs_[arc].to);
        };
        follow(source, std::numeric_limits<std::uint64_t>::max());
        while (!frontier.empty() && seen.size() < longestSearch) {
            const auto [width, node] = frontier.top();
            frontier.pop();
            if (!seen.insert(node).second)
                continue;
            if (isKept.contains(node))
                bridges.push_back({source, node, width});
            else
                follow(node, width);
        }
    }
    return bridges;
}

} // namespace pgolens
