#pragma once

#include <cstdint>
#include <vector>

namespace pgolens {

/// Finds the conserved flow in a network that costs least to reach from a wanted one.
///
/// It starts from the wanted flow, and only moves what is left over at a node to where some is lacking, along
/// shortest paths. Edits are local, so the time grows with the network and not with its square, as that of a
/// solver that starts from nothing would.
class Circulation {
public:
    /// For each unit by which an arc's flow is above or below the wanted one.
    struct Costs {
        std::int64_t raise = 0;
        std::int64_t lower = 0;
    };

    explicit Circulation(std::size_t nodes) : arcsAt_(nodes), excess_(nodes), potentials_(nodes) {}

    /// Returns the arc's index. The sum of all wanted flows must fit into 62 bits.
    std::size_t addArc(std::size_t from, std::size_t to, std::int64_t wanted, Costs costs);
    void solve();
    std::int64_t flowOf(std::size_t arc) const { return arcs_[arc].flow; }

private:
    struct Arc {
        std::uint32_t from = 0;
        std::uint32_t to = 0;
        std::int64_t wanted = 0;
        std::int64_t flow = 0;
        Costs costs;
    };
    /// Moving flow from a node along an arc, or against it.
    struct Step {
        std::uint32_t to = 0;
        /// How much can move at this cost, which has the potentials taken off.
        std::int64_t capacity = 0;
        std::int64_t cost = 0;
    };

    Step stepFrom(std::uint32_t node, std::uint32_t arc) const;
    void updatePotentials();
    std::vector<std::uint32_t> levelsOfFreeSteps() const;
    void drain(std::uint32_t source, const std::vector<std::uint32_t>& levels,
               std::vector<std::size_t>& nextArcs);
    void reverse();

    std::vector<Arc> arcs_;
    std::vector<std::vector<std::uint32_t>> arcsAt_;
    /// What flows into a node, less what flows out.
    std::vector<std::int64_t> excess_;
    std::vector<std::int64_t> potentials_;
};

} // namespace pgolens
