#pragma once

#include "core/program/Function.h"

#include <numeric>

namespace pgolens {

/// Which of a function's blocks the edges added so far connect. The outside of the function is one more node.
class Components {
public:
    explicit Components(const Function& function) : parents_(function.blocks.size() + 1) {
        std::iota(parents_.begin(), parents_.end(), 0);
    }

    /// False if the edge closes a cycle.
    bool add(const Edge& edge) {
        const std::uint32_t from = rootOf(edge.from);
        const std::uint32_t to = rootOf(edge.to);
        parents_[from] = to;
        return from != to;
    }

private:
    std::uint32_t rootOf(BlockId block) {
        std::uint32_t node = block ? block.index() + 1 : 0;
        while (parents_[node] != node)
            node = parents_[node] = parents_[parents_[node]];
        return node;
    }

    std::vector<std::uint32_t> parents_;
};

} // namespace pgolens
