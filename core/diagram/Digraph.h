#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <cstdint>
#include <vector>

namespace pgolens {

struct Arc {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    std::uint64_t weight = 0;
    bool operator==(const Arc&) const = default;
};

/// The shape of a weighted graph whose nodes and arcs are numbered from 0.
class Digraph {
public:
    Digraph() = default;
    Digraph(std::size_t nodeCount, std::vector<Arc> arcs);

    const Arc& operator[](std::uint32_t arc) const { return arcs_[arc]; }
    std::size_t arcCount() const { return arcs_.size(); }
    /// The numbers of a node's arcs, heaviest first.
    llvm::ArrayRef<std::uint32_t> leaving(std::uint32_t node) const { return leaving_.of(node); }
    llvm::ArrayRef<std::uint32_t> entering(std::uint32_t node) const { return entering_.of(node); }

    /// Every node, each after those that it leads to unless the arc closes a cycle.
    std::vector<std::uint32_t> postOrder() const;

    /// The largest sets of nodes that all lead to each other. Each comes before those that it leads to.
    std::vector<std::vector<std::uint32_t>> components() const;

    /// Arcs that stand for paths between `kept` nodes through nodes that are left out, where no arc joins the
    /// two. Each has the weight of the widest path's lightest arc.
    std::vector<Arc> bridges(llvm::ArrayRef<std::uint32_t> kept) const;

private:
    struct Adjacency {
        std::vector<std::uint32_t> starts;
        std::vector<std::uint32_t> arcs;

        llvm::ArrayRef<std::uint32_t> of(std::uint32_t node) const {
            return llvm::ArrayRef(arcs).slice(starts[node], starts[node + 1] - starts[node]);
        }
    };

    Adjacency groupBy(std::uint32_t Arc::* end) const;

    std::size_t nodeCount_ = 0;
    std::vector<Arc> arcs_;
    Adjacency leaving_;
    Adjacency entering_;
};

} // namespace pgolens
