#include "core/callgraph/WeightFlow.h"

#include <llvm/ADT/DenseMap.h>

#include <cmath>
#include <limits>

namespace pgolens {
namespace {

/// Solving a cycle takes cubic time. A larger one is taken for one function, as gprof does.
constexpr std::size_t largestSolvedCycle = 500;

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
                            : static_cast<std::uint64_t>(std::round(weight));
}

/// A function of a cycle, or one that is in none.
struct Member {
    std::uint32_t node = 0;
    /// Its own weight, and what its callees outside the cycle handed it.
    double held = 0;
    double calls = 0;
    double callsFromOutside = 0;
    /// The weight that one call of it brings, on average.
    double cost = 1;
    double inclusive = 0;
};

class Sharer {
public:
    Sharer(const Digraph& calls, llvm::ArrayRef<std::uint64_t> own,
           llvm::ArrayRef<std::uint64_t> unknownCalls)
        : calls_(calls), unknownCalls_(unknownCalls), held_(own.begin(), own.end()),
          flow_{own.vec(), std::vector<std::uint64_t>(calls.arcCount())} {}

    WeightFlow share() {
        const std::vector<std::vector<std::uint32_t>> components = calls_.components();
        for (const std::vector<std::uint32_t>& component : llvm::reverse(components)) {
            gather(component);
            if (members_.size() > 1 && members_.size() <= largestSolvedCycle)
                solve();
            handUp();
        }
        return std::move(flow_);
    }

private:
    void gather(llvm::ArrayRef<std::uint32_t> component) {
        places_.clear();
        members_.clear();
        for (const auto& [place, node] : llvm::enumerate(component))
            places_[node] = place;
        for (const std::uint32_t node : component) {
            Member member = {.node = node, .held = held_[node], .inclusive = held_[node]};
            member.calls = member.callsFromOutside = static_cast<double>(unknownCalls_[node]);
            for (const std::uint32_t arc : calls_.entering(node)) {
                const auto count = static_cast<double>(calls_[arc].weight);
                member.calls += count;
                member.callsFromOutside += places_.contains(calls_[arc].from) ? 0 : count;
            }
            members_.push_back(member);
        }
        // Something called it, though the profile does not say what.
        if (llvm::all_of(members_, [](const Member& member) { return member.callsFromOutside == 0; }))
            for (Member& member : members_) {
                ++member.calls;
                ++member.callsFromOutside;
            }
    }

    /// A function's calls times its cost are what it holds, plus the cost of the calls that it makes. That
    /// counts weight each time it comes round; the inverse's diagonal says how often that is.
    void solve() {
        Matrix matrix(members_.size(), std::vector<double>(members_.size()));
        for (const auto& [place, member] : llvm::enumerate(members_)) {
            matrix[place][place] = member.calls;
            for (const std::uint32_t arc : calls_.entering(member.node))
                if (const auto caller = places_.find(calls_[arc].from); caller != places_.end())
                    matrix[caller->second][place] -= static_cast<double>(calls_[arc].weight);
        }
        if (!invert(matrix))
            return;
        for (auto [place, member] : llvm::enumerate(members_)) {
            member.cost = 0;
            for (const auto& [factor, other] : llvm::zip(matrix[place], members_))
                member.cost += factor * other.held;
            member.inclusive = member.cost / matrix[place][place];
        }
    }

    void handUp() {
        double held = 0;
        double costFromOutside = 0;
        for (const Member& member : members_) {
            held += member.held;
            costFromOutside += member.cost * member.callsFromOutside;
        }
        if (held == 0)
            return;
        for (const Member& member : members_) {
            // All that leaves the cycle passes through the function that was called from outside.
            const double perCall = held * member.cost / costFromOutside;
            const double inclusive =
                std::min(held, std::max({member.inclusive, member.held, perCall * member.callsFromOutside}));
            flow_.inclusive[member.node] = std::max(flow_.inclusive[member.node], rounded(inclusive));
            for (const std::uint32_t arc : calls_.entering(member.node)) {
                const bool isInside = places_.contains(calls_[arc].from);
                const double carried =
                    static_cast<double>(calls_[arc].weight) * (isInside ? inclusive / member.calls : perCall);
                flow_.carried[arc] = rounded(carried);
                held_[calls_[arc].from] += isInside ? 0 : carried;
            }
        }
    }

    const Digraph& calls_;
    llvm::ArrayRef<std::uint64_t> unknownCalls_;
    std::vector<double> held_;
    WeightFlow flow_;
    /// Of the component at hand.
    std::vector<Member> members_;
    llvm::DenseMap<std::uint32_t, std::size_t> places_;
};

} // namespace

WeightFlow shareOutWeight(const Digraph& calls, llvm::ArrayRef<std::uint64_t> own,
                          llvm::ArrayRef<std::uint64_t> unknownCalls) {
    return Sharer(calls, own, unknownCalls).share();
}

} // namespace pgolens
