#include "core/callgraph/WeightFlow.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include <cmath>
#include <limits>
#include <numeric>

namespace pgolens {
namespace {

/// Solving a cycle takes cubic time. A larger one is taken for one function, as gprof does.
constexpr std::size_t largestSolvedCycle = 500;

/// How often a function is taken to be on a stack, on average, where call counts alone say more. Parsers,
/// interpreters and walks of balanced trees stay near this.
constexpr double usualDepth = 8;
/// Each takes the solving of the cycle again, and a cycle has few loops that do not share a function.
constexpr int mostFlattenings = 4;

using Matrix = std::vector<std::vector<double>>;

/// Gauss-Jordan in place. The diagonal dominates, so no rows need to be swapped.
bool invert(Matrix& matrix) {
    for (std::size_t step = 0; step < matrix.size(); ++step) {
        std::vector<double>& pivotRow = matrix[step];
        const double pivot = std::exchange(pivotRow[step], 1);
        if (!(pivot > 0))
            return false;
        for (double& value : pivotRow)
            value /= pivot;
        for (std::vector<double>& row : matrix)
            if (&row != &pivotRow && row[step] != 0) {
                const double factor = std::exchange(row[step], 0);
                for (std::size_t column = 0; column < row.size(); ++column)
                    row[column] -= factor * pivotRow[column];
            }
    }
    return true;
}

std::uint64_t rounded(double weight) {
    return weight >= 0x1p64 ? std::numeric_limits<std::uint64_t>::max()
                            : static_cast<std::uint64_t>(std::round(std::max(weight, 0.0)));
}

/// A function of a cycle, or one that is in none.
struct Member {
    std::uint32_t node = 0;
    double calls = 0;
    double callsFromOutside = 0;
};

/// Functions that all lead to each other.
struct Cycle {
    Cycle(const CallRates& rates, llvm::ArrayRef<std::uint32_t> component) {
        for (const auto& [place, node] : llvm::enumerate(component))
            places[node] = place;
        for (const std::uint32_t node : component) {
            const auto unknown = static_cast<double>(rates.unknownCalls[node]);
            Member& member = members.emplace_back(Member{node, unknown, unknown});
            for (const std::uint32_t arc : rates.calls.entering(node)) {
                const auto count = static_cast<double>(rates.calls[arc].weight);
                member.calls += count;
                member.callsFromOutside += places.contains(rates.calls[arc].from) ? 0 : count;
            }
            callsFromOutside += member.callsFromOutside;
        }
    }

    /// A function's calls times its cost are what it holds, plus the cost of the calls that it makes. The
    /// result is the inverse of that system; empty where the cycle is taken for one function.
    Matrix solve(const Digraph& calls) const {
        if (members.size() == 1 || members.size() > largestSolvedCycle)
            return {};
        Matrix matrix(members.size(), std::vector<double>(members.size()));
        for (const auto& [place, member] : llvm::enumerate(members)) {
            matrix[place][place] = member.calls;
            for (const std::uint32_t arc : calls.entering(member.node))
                if (const auto caller = places.find(calls[arc].from); caller != places.end())
                    matrix[caller->second][place] -= static_cast<double>(calls[arc].weight);
        }
        return invert(matrix) ? matrix : Matrix();
    }

    llvm::SmallVector<Member, 1> members;
    llvm::SmallDenseMap<std::uint32_t, std::size_t> places;
    double callsFromOutside = 0;
};

/// Changes the calls of the member that is most often on a stack, so that it is there `usualDepth` times.
/// False if none is there much more often than that.
bool flatten(const Cycle& cycle, CallRates& rates, std::vector<Arc>& arcs) {
    const Matrix inverse = cycle.solve(rates.calls);
    std::vector<double> depths;
    for (const auto& [place, row] : llvm::enumerate(inverse))
        depths.push_back(row[place] * cycle.members[place].calls);
    const std::size_t deepest = std::ranges::max_element(depths) - depths.begin();
    if (depths.empty() || depths[deepest] < 2 * usualDepth)
        return false;
    // The chance that the stack above a caller does not hold the member again.
    const auto escapeOf = [&](std::uint32_t arc) {
        const auto caller = cycle.places.find(arcs[arc].from);
        return caller == cycle.places.end()
                   ? 1
                   : std::clamp(1 - inverse[deepest][caller->second] / inverse[deepest][deepest], 0.0, 1.0);
    };
    const Member& member = cycle.members[deepest];
    std::uint64_t& unknown = rates.unknownCalls[member.node];
    auto escaping = static_cast<double>(unknown);
    for (const std::uint32_t arc : rates.calls.entering(member.node))
        escaping += static_cast<double>(arcs[arc].weight) * escapeOf(arc) * escapeOf(arc);
    if (!(escaping > 0))
        return false;
    const double boost = member.calls / (usualDepth - 1) / escaping;
    for (const std::uint32_t arc : rates.calls.entering(member.node))
        arcs[arc].weight = rounded(static_cast<double>(arcs[arc].weight) * (1 + boost * escapeOf(arc)));
    unknown = rounded(static_cast<double>(unknown) * (1 + boost));
    return true;
}

class Sharer {
public:
    Sharer(const CallRates& rates, llvm::ArrayRef<double> own)
        : rates_(withEntrances(rates)), held_(own.begin(), own.end()) {
        flow_.inclusive.resize(own.size());
        flow_.unclaimed.resize(own.size());
        flow_.perCall.resize(own.size());
        flow_.carried.resize(rates.calls.arcCount());
        flow_.returning.resize(rates.calls.arcCount());
    }

    WeightFlow share() {
        const std::vector<std::vector<std::uint32_t>> components = rates_.calls.components();
        for (const std::vector<std::uint32_t>& component : llvm::reverse(components))
            handUp(Cycle(rates_, component));
        return std::move(flow_);
    }

private:
    void handUp(const Cycle& cycle) {
        double held = 0;
        for (const Member& member : cycle.members)
            held += held_[member.node];
        if (held == 0)
            return;
        const Matrix inverse = cycle.solve(rates_.calls);
        llvm::SmallVector<double, 1> costs(cycle.members.size(), inverse.empty() ? 1 : 0);
        for (auto [cost, row] : llvm::zip(costs, inverse))
            for (const auto& [factor, other] : llvm::zip(row, cycle.members))
                cost += factor * held_[other.node];
        double costFromOutside = 0;
        for (const auto& [cost, member] : llvm::zip(costs, cycle.members))
            costFromOutside += cost * member.callsFromOutside;

        for (const auto& [place, member] : llvm::enumerate(cycle.members)) {
            // All that leaves the cycle passes through the function that was called from outside.
            const double perCall = held * costs[place] / costFromOutside;
            // A cost counts weight each time it comes round; the inverse's diagonal says how often that is.
            const double once = inverse.empty() ? 0 : costs[place] / inverse[place][place];
            const double inclusive =
                std::min(held, std::max({once, held_[member.node], perCall * member.callsFromOutside}));
            flow_.inclusive[member.node] = rounded(inclusive);
            flow_.unclaimed[member.node] =
                rounded(perCall * static_cast<double>(rates_.unknownCalls[member.node]));
            flow_.perCall[member.node] = perCall;
            for (const std::uint32_t arc : rates_.calls.entering(member.node)) {
                const auto count = static_cast<double>(rates_.calls[arc].weight);
                const auto caller = cycle.places.find(rates_.calls[arc].from);
                if (caller == cycle.places.end()) {
                    flow_.carried[arc] = rounded(count * perCall);
                    held_[rates_.calls[arc].from] += count * perCall;
                    continue;
                }
                // The callee's cost, without what has been in the caller further in.
                const std::size_t from = caller->second;
                const double carried =
                    inverse.empty()
                        ? 0
                        : count * (costs[place] - costs[from] / inverse[from][from] * inverse[place][from]);
                flow_.carried[arc] = rounded(carried);
                flow_.returning[arc] = rounded(count * inclusive / member.calls - carried);
            }
        }
    }

    const CallRates rates_;
    /// By node: its own weight, and what its callees outside its cycle have handed it.
    std::vector<double> held_;
    WeightFlow flow_;
};

} // namespace

CallRates withEntrances(CallRates rates) {
    for (const std::vector<std::uint32_t>& component : rates.calls.components())
        if (Cycle(rates, component).callsFromOutside == 0)
            for (const std::uint32_t node : component)
                rates.unknownCalls[node] = 1;
    return rates;
}

CallRates withShallowRecursion(CallRates rates) {
    rates = withEntrances(std::move(rates));
    std::vector<std::vector<std::uint32_t>> cycles = rates.calls.components();
    std::vector<Arc> arcs;
    arcs.reserve(rates.calls.arcCount());
    for (std::uint32_t arc = 0; arc < rates.calls.arcCount(); ++arc)
        arcs.push_back(rates.calls[arc]);
    for (int round = 0; round < mostFlattenings; ++round) {
        std::erase_if(cycles, [&](const std::vector<std::uint32_t>& cycle) {
            return cycle.size() == 1 || !flatten(Cycle(rates, cycle), rates, arcs);
        });
        if (cycles.empty())
            break;
        rates.calls = {rates.unknownCalls.size(), arcs};
    }
    return rates;
}

WeightFlow shareOutWeight(const CallRates& rates, llvm::ArrayRef<double> own) {
    return Sharer(rates, own).share();
}

CallRates stoppingAt(const CallRates& rates, const std::vector<bool>& isMarked) {
    std::vector<Arc> arcs;
    for (std::uint32_t arc = 0; arc < rates.calls.arcCount(); ++arc)
        if (!isMarked[rates.calls[arc].to])
            arcs.push_back(rates.calls[arc]);
    return {{isMarked.size(), std::move(arcs)}, rates.unknownCalls};
}

std::vector<double> sharesBelow(const CallRates& rates, const std::vector<bool>& isMarked) {
    const CallRates stopped = withEntrances(stoppingAt(rates, isMarked));
    std::vector<double> shares(isMarked.begin(), isMarked.end());
    for (const std::vector<std::uint32_t>& component : stopped.calls.components()) {
        const Cycle cycle(stopped, component);
        // The members' own shares are still 0, so this counts the callers outside.
        std::vector<double> marked(component.size());
        for (auto [calls, node] : llvm::zip(marked, component))
            for (const std::uint32_t arc : stopped.calls.entering(node))
                calls += static_cast<double>(stopped.calls[arc].weight) * shares[stopped.calls[arc].from];
        const double sum = std::accumulate(marked.begin(), marked.end(), 0.0);
        if (sum == 0)
            continue;
        const Matrix inverse = cycle.solve(stopped.calls);
        for (const auto& [place, node] : llvm::enumerate(component)) {
            double share = inverse.empty() ? sum / cycle.callsFromOutside : 0;
            for (const auto& [row, calls] : llvm::zip(inverse, marked))
                share += row[place] * calls;
            shares[node] = std::min(share, 1.0);
        }
    }
    return shares;
}

} // namespace pgolens
