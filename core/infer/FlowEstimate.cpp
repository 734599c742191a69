#include "core/infer/FlowEstimate.h"

#include "core/infer/Loops.h"

#include <cmath>
#include <numeric>

namespace pgolens {
namespace {

/// A new way past trained code, as by a guard, has no code of its own that needs a count.
constexpr double shareOfBypass = 0.005;
/// Taking hot code for cold costs most, and guesses add up along a path. So they leave trained code this much
/// of its count, and then take little more.
constexpr double leastKept = 0.5;
constexpr double shareOfFurtherGuess = 0.05;

/// Minimum-cost flow sends nothing through code without evidence. This goes over its result from the entry
/// on, and gives such code its expected share.
class Spreader {
public:
    Spreader(const Function& function, const FlowEvidence& evidence, const Flow& measured)
        : function_(function), evidence_(evidence), measured_(measured), order_(function),
          edges_(function.edges.size()), delivered_(function.blocks.size()) {
        findRoom();
        findArrivals();
    }

    Flow spread() {
        Flow flow = {std::vector<std::uint64_t>(function_.blocks.size()), {}};
        edges_.front() = static_cast<double>(measured_.edges.front());
        llvm::ArrayRef<Span> loops = order_.loops;
        for (const auto [rank, block] : llvm::enumerate(order_.blocks)) {
            const double count = countOf(block);
            flow.blocks[block.index()] = toCount(count);
            for (const auto [slot, share] : llvm::enumerate(sharesOf(block, count)))
                edges_[function_[block].edges.begin + slot] = count * share;
            if (!evidence_.followsShares[block.index()])
                divertOverflow(function_[block].edges);
            for (std::uint32_t index = function_[block].edges.begin; index < function_[block].edges.end;
                 ++index)
                if (const BlockId to = function_.edges[index].to)
                    delivered_[to.index()] += edges_[index];
            for (; !loops.empty() && loops.front().end == rank + 1; loops = loops.drop_front())
                balanceExits(loops.front());
        }
        for (const double count : edges_)
            flow.edges.push_back(toCount(count));
        return flow;
    }

private:
    bool isKnown(BlockId block) const { return evidence_.known.blocks[block.index()].has_value(); }

    /// The most that can flow into a block: the count of the busiest known block, or of the exit, that it
    /// leads to through new code alone.
    void findRoom() {
        std::vector<std::pair<std::uint64_t, BlockId>> ends;
        for (const BlockId block : order_.blocks) {
            if (isKnown(block))
                ends.emplace_back(*evidence_.known.blocks[block.index()], block);
            else if (!function_.edgesOf(function_[block]).front().to)
                ends.emplace_back(
                    function_[block].terminator == Terminator::Unreachable ? 0 : measured_.edges.front(),
                    block);
        }
        llvm::sort(ends, std::greater());
        room_.assign(function_.blocks.size(), std::nullopt);
        for (const auto& [count, end] : ends) {
            room_[end.index()] = static_cast<double>(count);
            for (std::vector<BlockId> pending = {end}; !pending.empty();) {
                const BlockId block = pending.back();
                pending.pop_back();
                for (const EdgeId edge : order_.incoming[block.index()])
                    if (const BlockId from = function_[edge].from; !isKnown(from) && !room_[from.index()]) {
                        room_[from.index()] = static_cast<double>(count);
                        pending.push_back(from);
                    }
            }
        }
        for (const BlockId block : order_.blocks)
            if (const BlockId head = order_.heads[block.index()];
                head && !isKnown(head) && !isKnown(block) && room_[block.index()])
                *room_[block.index()] *= evidence_.mostTurnsOfNewLoop;
    }

    /// The edge with the most measured flow, else the likeliest.
    EdgeId mainEdgeOf(BlockId block) const {
        EdgeId main;
        const auto rankOf = [this](EdgeId edge) {
            return std::pair(measured_.edges[edge.index()], evidence_.shares[edge.index()]);
        };
        for (std::uint32_t index = function_[block].edges.begin; index < function_[block].edges.end; ++index)
            if (!main || rankOf(EdgeId(index)) > rankOf(main))
                main = EdgeId(index);
        return main;
    }

    void findArrivals() {
        arrivals_.resize(function_.blocks.size());
        for (const BlockId block : order_.blocks)
            arrivals_[block.index()] = isKnown(block) ? block : BlockId();
        for (const BlockId block : llvm::reverse(order_.blocks))
            if (const BlockId next = function_[mainEdgeOf(block)].to; next && !isKnown(block))
                arrivals_[block.index()] = arrivals_[next.index()];
    }

    /// What a block sends beyond the count of the code behind an edge goes to its edges that still have room.
    void divertOverflow(Span edges) {
        if (edges.size() < 2)
            return;
        llvm::SmallVector<double, 4> spare;
        double overflow = 0;
        double free = 0;
        for (std::uint32_t index = edges.begin; index < edges.end; ++index) {
            const BlockId to = function_.edges[index].to;
            const double room =
                room_[to.index()].value_or(edges_[index]) - (isKnown(to) ? delivered_[to.index()] : 0);
            const auto measured = static_cast<double>(measured_.edges[index]);
            spare.push_back(evidence_.known.edges[index] ? 0 : std::max(room, measured) - edges_[index]);
            (spare.back() < 0 ? overflow : free) += std::abs(spare.back());
        }
        const double diverted = std::min(overflow, free);
        if (diverted > 0)
            for (const auto [slot, room] : llvm::enumerate(spare))
                edges_[edges.begin + slot] += room * diverted / (room < 0 ? overflow : free);
    }

    /// A loop is left as often as it is entered, however often it turns.
    void balanceExits(Span loop) {
        const auto isInside = [&](BlockId block) {
            return block && order_.ranks[block.index()] >= loop.begin &&
                   order_.ranks[block.index()] < loop.end;
        };
        double entering = 0;
        double leaving = 0;
        std::vector<std::uint32_t> exits;
        for (const BlockId block : llvm::ArrayRef(order_.blocks).slice(loop.begin, loop.size())) {
            for (const EdgeId edge : order_.incoming[block.index()])
                entering += isInside(function_[edge].from) ? 0 : edges_[edge.index()];
            for (std::uint32_t index = function_[block].edges.begin; index < function_[block].edges.end;
                 ++index)
                if (!isInside(function_.edges[index].to)) {
                    exits.push_back(index);
                    leaving += edges_[index];
                }
        }
        for (const std::uint32_t index : exits)
            edges_[index] *= leaving > 0 ? entering / leaving : 0;
    }

    double countOf(BlockId block) const {
        double entering = block.index() == 0 ? edges_.front() : 0;
        double measuredEntering = 0;
        double measuredReturning = 0;
        double staticEntering = 0;
        bool isLoopHead = false;
        for (const EdgeId id : order_.incoming[block.index()]) {
            const Edge& edge = function_[id];
            const bool isBackEdge = order_.closesLoop(edge);
            isLoopHead |= isBackEdge;
            (isBackEdge ? measuredReturning : measuredEntering) +=
                static_cast<double>(measured_.edges[id.index()]);
            entering += isBackEdge ? 0 : edges_[id.index()];
            staticEntering += isBackEdge ? 0 : function_[edge.from].frequency * edge.probability;
        }
        if (!isLoopHead)
            return entering;
        // Fewer entries make fewer turns. More entries are only expected, and must not multiply what was
        // measured.
        if (measuredReturning > 0)
            return entering +
                   measuredReturning * (entering < measuredEntering ? entering / measuredEntering : 1);
        if (isKnown(block) || staticEntering <= 0)
            return entering;
        return entering *
               std::clamp(function_[block].frequency / staticEntering, 1.0, evidence_.mostTurnsOfNewLoop);
    }

    /// The largest share of a block's `count` that a guess may send to `to`, and so past the known block
    /// `measuredWay`.
    double mostGuessed(BlockId block, BlockId measuredWay, BlockId to, double count) const {
        if (!measuredWay || measuredWay == arrivals_[to.index()])
            return 1;
        if (isKnown(to) || (function_[to].instructions.size() < 2 && function_[to].edges.size() == 1))
            return shareOfBypass;
        return std::max(shareOfFurtherGuess,
                        1 - leastKept * static_cast<double>(measured_.blocks[block.index()]) / count);
    }

    llvm::SmallVector<double, 4> sharesOf(BlockId block, double count) const {
        const Span span = function_[block].edges;
        if (span.size() == 1)
            return {1};
        const llvm::ArrayRef<double> expected =
            llvm::ArrayRef(evidence_.shares).slice(span.begin, span.size());
        if (evidence_.followsShares[block.index()] || count <= 0)
            return normalized(llvm::to_vector<4>(expected));
        llvm::SmallVector<double, 4> shares(llvm::ArrayRef(measured_.edges).slice(span.begin, span.size()));

        // Where nothing was measured, the expected shares hold, as far as there is room behind them.
        const bool wasReached = llvm::any_of(shares, [](double share) { return share > 0; });
        shares = normalized(shares);
        llvm::SmallVector<double, 4> raised(span.size());
        const BlockId measuredWay = arrivals_[function_[mainEdgeOf(block)].to.index()];
        for (std::uint32_t slot = 0; slot < span.size(); ++slot) {
            const BlockId to = function_.edges[span.begin + slot].to;
            const double allowed = std::min(expected[slot], room_[to.index()].value_or(count) / count);
            const bool isOpen =
                !evidence_.known.edges[span.begin + slot] && (!isKnown(to) || !isKnown(block));
            if (!wasReached)
                raised[slot] = allowed + 1e-6 * expected[slot];
            else if (isOpen && allowed > shares[slot])
                raised[slot] =
                    std::max(shares[slot], std::min(allowed, mostGuessed(block, measuredWay, to, count)));
        }
        if (!wasReached)
            return normalized(raised);
        double taken = 0;
        double others = 0;
        for (const auto [share, raise] : llvm::zip_equal(shares, raised)) {
            taken += raise;
            others += raise > 0 ? 0 : share;
        }
        for (auto [share, raise] : llvm::zip_equal(shares, raised))
            share = raise > 0 || others <= 0 ? raise : share / others * std::max(0.0, 1 - taken);
        return normalized(shares);
    }

    static llvm::SmallVector<double, 4> normalized(llvm::SmallVector<double, 4> shares) {
        const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
        for (double& share : shares)
            share = total > 0 ? share / total : 0;
        return shares;
    }

    const Function& function_;
    const FlowEvidence& evidence_;
    const Flow& measured_;
    LoopOrder order_;
    std::vector<std::optional<double>> room_;
    /// By `BlockId`: the first known block along its main edges, if there is one.
    std::vector<BlockId> arrivals_;
    std::vector<double> edges_;
    /// By `BlockId`: what the blocks before it have sent.
    std::vector<double> delivered_;
};

/// What is known, with 0 for the rest: the cheap stand-in for `conserveFlow`.
Flow takeAsItIs(const PartialFlow& known) {
    Flow flow;
    for (const std::optional<std::uint64_t>& count : known.blocks)
        flow.blocks.push_back(count.value_or(0));
    for (const std::optional<std::uint64_t>& count : known.edges)
        flow.edges.push_back(count.value_or(0));
    return flow;
}

bool isConserved(const Function& function, const Flow& flow) {
    std::vector<std::uint64_t> entering(function.blocks.size());
    std::vector<std::uint64_t> leaving(function.blocks.size());
    for (const auto [edge, count] : llvm::zip_equal(function.edges, flow.edges)) {
        if (edge.to)
            entering[edge.to.index()] += count;
        if (edge.from)
            leaving[edge.from.index()] += count;
    }
    return entering == flow.blocks && leaving == flow.blocks;
}

} // namespace

std::uint64_t toCount(double value) {
    return static_cast<std::uint64_t>(std::round(std::clamp(value, 0.0, 0x1p62)));
}

Flow estimateFlow(const Function& function, const FlowEvidence& evidence) {
    const bool isBalanced = function.blocks.size() <= mostBalancedBlocks;
    const Flow measured = isBalanced ? conserveFlow(function, evidence.known) : takeAsItIs(evidence.known);
    Flow spread = Spreader(function, evidence, measured).spread();
    if (!isBalanced || isConserved(function, spread))
        return spread;
    PartialFlow wanted(function);
    wanted.edges.assign(spread.edges.begin(), spread.edges.end());
    return conserveFlow(function, wanted);
}

} // namespace pgolens
