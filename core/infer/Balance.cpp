#include "core/infer/Balance.h"

#include "core/infer/Circulation.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace pgolens {
namespace {

/// By `Firmness`. Lowering costs more than raising, since taking hot code for cold does the most harm.
constexpr std::array<Circulation::Costs, 6> costsOfFirmness = {
    {{0, 0}, {2, 3}, {200, 400}, {5'000, 10'000}, {1'000'000, 1'000'000}, {1'000'000'000, 1'000'000'000}}};
/// The compiler's probabilities end at about 2^-30.
constexpr double mostUnlikelyBits = 30;
/// The sum of all counts is scaled to at most this, which leaves the solver's sums room.
constexpr int bitsOfAllCounts = 60;
/// And a count of 1 to at most this, which is fine enough for any share.
constexpr int bitsOfFraction = 20;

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

/// Each block is an arc from its start to its end. One more node stands for all that is outside the function.
class Network {
public:
    Network(const Function& function, const WantedFlow& wanted, int mostExponent)
        : function_(function), circulation_(2 * function.blocks.size() + 1) {
        double sum = 1;
        for (const WantedCount& each : llvm::concat<const WantedCount>(wanted.blocks, wanted.edges))
            sum += each.count;
        for (const double surplus : wanted.surplus)
            sum += std::abs(surplus);
        exponent_ = std::min(mostExponent, bitsOfAllCounts - 1 - std::ilogb(sum));

        for (const auto [index, block] : llvm::enumerate(wanted.blocks))
            add(startOf(BlockId(index)), endOf(BlockId(index)), block);
        for (const auto [edge, count] : llvm::zip_equal(function.edges, wanted.edges))
            add(endOf(edge.from), startOf(edge.to), count, edge.probability);
        for (const auto [index, surplus] : llvm::enumerate(wanted.surplus))
            if (surplus > 0)
                add(endOf({}), startOf(BlockId(index)), {surplus, Firmness::Measured});
            else if (surplus < 0)
                add(endOf(BlockId(index)), startOf({}), {-surplus, Firmness::Measured});
        // An endless loop is left by a call that never returns.
        for (const auto [index, canLeave] : llvm::enumerate(blocksThatCanLeave(function)))
            if (!canLeave)
                add(endOf(BlockId(index)), startOf({}), {0, Firmness::Borrowed});
        circulation_.solve();
    }

    template <typename Result, typename Convert>
    Result read(Convert convert) const {
        Result result;
        for (std::size_t arc = 0; arc < function_.blocks.size() + function_.edges.size(); ++arc)
            (arc < function_.blocks.size() ? result.blocks : result.edges)
                .push_back(convert(std::ldexp(static_cast<double>(circulation_.flowOf(arc)), -exponent_)));
        return result;
    }

private:
    static std::size_t startOf(BlockId block) { return block ? 2 * std::size_t{block.index()} + 1 : 0; }
    static std::size_t endOf(BlockId block) { return block ? startOf(block) + 1 : 0; }

    void add(std::size_t from, std::size_t to, WantedCount wanted, double probability = 1) {
        Circulation::Costs costs = costsOfFirmness[static_cast<std::size_t>(wanted.firmness)];
        costs.raise += std::lround(std::clamp(-std::log2(probability), 0.0, mostUnlikelyBits));
        circulation_.addArc(from, to, std::llround(std::ldexp(wanted.count, exponent_)), costs);
    }

    const Function& function_;
    Circulation circulation_;
    int exponent_ = 0;
};

} // namespace

FractionalFlow balance(const Function& function, const WantedFlow& wanted) {
    return Network(function, wanted, bitsOfFraction).read<FractionalFlow>([](double count) { return count; });
}

Flow balanceToCounts(const Function& function, const WantedFlow& wanted) {
    return Network(function, wanted, 0).read<Flow>(toCount);
}

} // namespace pgolens
