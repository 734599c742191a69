#include "core/infer/Circulation.h"

#include <llvm/ADT/STLExtras.h>

#include <queue>

#include <algorithm>
#include <cassert>
#include <functional>
#include <limits>
#include <utility>

namespace pgolens {
namespace {

constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();
constexpr std::uint32_t unreached = std::numeric_limits<std::uint32_t>::max();

} // namespace

std::size_t Circulation::addArc(std::size_t from, std::size_t to, std::int64_t wanted, Costs costs) {
    assert(from != to && wanted >= 0 && costs.raise >= 0 && costs.lower >= 0);
    const auto index = static_cast<std::uint32_t>(arcs_.size());
    arcs_.push_back(
        {static_cast<std::uint32_t>(from), static_cast<std::uint32_t>(to), wanted, wanted, costs});
    arcsAt_[from].push_back(index);
    arcsAt_[to].push_back(index);
    excess_[from] -= wanted;
    excess_[to] += wanted;
    return index;
}

Circulation::Step Circulation::stepFrom(std::uint32_t node, std::uint32_t index) const {
    const Arc& arc = arcs_[index];
    Step step;
    if (arc.from == node)
        step = arc.flow < arc.wanted ? Step{arc.to, arc.wanted - arc.flow, -arc.costs.lower}
                                     : Step{arc.to, unlimited, arc.costs.raise};
    else
        step = arc.flow > arc.wanted ? Step{arc.from, arc.flow - arc.wanted, -arc.costs.raise}
                                     : Step{arc.from, arc.flow, arc.costs.lower};
    step.cost += potentials_[node] - potentials_[step.to];
    return step;
}

/// Dijkstra's search from all nodes with an excess. Afterwards the steps of shortest paths cost nothing.
void Circulation::updatePotentials() {
    using Entry = std::pair<std::int64_t, std::uint32_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    std::vector<std::int64_t> distances(excess_.size(), unlimited);
    for (std::uint32_t node = 0; node < excess_.size(); ++node)
        if (excess_[node] > 0)
            queue.emplace(distances[node] = 0, node);
    std::int64_t farthest = 0;
    while (!queue.empty()) {
        const auto [distance, node] = queue.top();
        queue.pop();
        if (distance > distances[node])
            continue;
        farthest = distance;
        for (const std::uint32_t arc : arcsAt_[node])
            if (const Step step = stepFrom(node, arc);
                step.capacity > 0 && distance + step.cost < distances[step.to]) {
                assert(step.cost >= 0 && "the flow so far is the cheapest for what it has moved");
                queue.emplace(distances[step.to] = distance + step.cost, step.to);
            }
    }
    for (const auto [potential, distance] : llvm::zip_equal(potentials_, distances))
        potential += std::min(distance, farthest);
}

/// How many steps that cost nothing lead to each node from an excess. Paths that climb these have no cycles.
std::vector<std::uint32_t> Circulation::levelsOfFreeSteps() const {
    std::vector<std::uint32_t> levels(excess_.size(), unreached);
    std::vector<std::uint32_t> queue;
    for (std::uint32_t node = 0; node < excess_.size(); ++node)
        if (excess_[node] > 0) {
            levels[node] = 0;
            queue.push_back(node);
        }
    for (std::size_t next = 0; next < queue.size(); ++next)
        for (const std::uint32_t arc : arcsAt_[queue[next]])
            if (const Step step = stepFrom(queue[next], arc);
                step.capacity > 0 && step.cost == 0 && levels[step.to] == unreached) {
                levels[step.to] = levels[queue[next]] + 1;
                queue.push_back(step.to);
            }
    return levels;
}

/// Sends a node's excess on, depth first. Each node takes what it lacks, and what finds no taker comes back.
void Circulation::drain(std::uint32_t source, const std::vector<std::uint32_t>& levels,
                        std::vector<std::size_t>& nextArcs) {
    struct Visit {
        std::uint32_t node = 0;
        std::int64_t offered = 0;
        std::int64_t taken = 0;
    };
    std::vector<Visit> path = {{source, excess_[source]}};
    while (true) {
        const Visit visit = path.back();
        std::size_t& next = nextArcs[visit.node];
        if (visit.taken < visit.offered && next < arcsAt_[visit.node].size()) {
            const Step step = stepFrom(visit.node, arcsAt_[visit.node][next]);
            if (step.capacity == 0 || step.cost != 0 || levels[step.to] != levels[visit.node] + 1) {
                ++next;
                continue;
            }
            const std::int64_t offered = std::min(visit.offered - visit.taken, step.capacity);
            const std::int64_t taken = std::clamp<std::int64_t>(-excess_[step.to], 0, offered);
            excess_[step.to] += taken;
            path.push_back({step.to, offered, taken});
            continue;
        }
        path.pop_back();
        if (path.empty()) {
            excess_[source] -= visit.taken;
            return;
        }
        Visit& sender = path.back();
        Arc& arc = arcs_[arcsAt_[sender.node][nextArcs[sender.node]]];
        arc.flow += arc.from == sender.node ? visit.taken : -visit.taken;
        sender.taken += visit.taken;
        nextArcs[sender.node] += visit.taken < visit.offered ? 1 : 0;
    }
}

/// The same problem with every arc turned round.
void Circulation::reverse() {
    for (Arc& arc : arcs_)
        std::swap(arc.from, arc.to);
    for (const auto [excess, potential] : llvm::zip_equal(excess_, potentials_)) {
        excess = -excess;
        potential = -potential;
    }
}

void Circulation::solve() {
    // No flow at all is conserved, so an excess can always reach a lack, and each round moves some.
    while (llvm::any_of(excess_, [](std::int64_t excess) { return excess > 0; })) {
        updatePotentials();
        const std::vector<std::uint32_t> levels = levelsOfFreeSteps();
        std::vector<std::size_t> nextArcs(excess_.size());
        for (std::uint32_t node = 0; node < excess_.size(); ++node)
            if (excess_[node] > 0)
                drain(node, levels, nextArcs);
        // A round serves many lacks from one excess, but one lack only from the nearest excess.
        reverse();
    }
}

} // namespace pgolens
