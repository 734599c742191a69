#include "core/infer/Flow.h"

#include "core/profile/CorruptCounters.h"

#include <algorithm>
#include <cmath>

namespace pgolens {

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

std::uint64_t toCount(double value) {
    // Half the bound, so that no estimate is taken for a corrupt counter.
    return static_cast<std::uint64_t>(
        std::round(std::clamp(value, 0.0, static_cast<double>(leastCorruptCount) / 2)));
}

} // namespace pgolens
