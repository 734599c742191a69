#include "core/callgraph/StackFiltering.h"

#include "core/callgraph/CallShares.h"
#include "core/diagram/Labels.h"

#include <cmath>
#include <map>
#include <numeric>
#include <unordered_map>

namespace pgolens {
namespace {

class FrameRoles {
public:
    FrameRoles(const Match& match, const FrameFilter& filter) : match_(match), filter_(filter) {}

    FrameRole of(Name name, Guid guid, FunctionId function) {
        const auto [entry, isNew] = roles_.try_emplace(guid);
        if (isNew && filter_.isActive())
            entry->second = filter_.roleOf(name, guid, function ? match_[function].position.file : Name());
        return entry->second;
    }
    FrameRole of(const StackFrame& frame) { return of(frame.name, frame.guid, frame.function); }

    bool holdsFocus(const WeighedStack& stack) {
        return filter_.focus.text.empty() ||
               llvm::any_of(stack.frames, [this](const StackFrame& frame) { return of(frame).isFocus; });
    }

    /// Prunes and hides frames, which may leave none. The weight goes to the nearest one that is left.
    WeighedStack cut(const WeighedStack& stack) {
        WeighedStack result = {.weights = stack.weights, .context = stack.context};
        bool isInlined = true;
        for (const auto& [index, frame] : llvm::enumerate(stack.frames)) {
            const FrameRole role = of(frame);
            isInlined &= frame.isInlined;
            if (!role.isHidden) {
                result.holder = index <= stack.holder ? result.frames.size() : result.holder;
                result.frames.push_back(frame);
                result.frames.back().isInlined = std::exchange(isInlined, true);
            }
            if (role.isPruned)
                break;
        }
        return result;
    }

private:
    const Match& match_;
    const FrameFilter& filter_;
    std::unordered_map<Guid, FrameRole> roles_;
};

/// Takes shares out of weights. It carries each rounding error on, so that many small parts add up.
class ShareTaker {
public:
    Weights take(Weights& pool, double share) {
        constexpr double noise = 1e-9;
        if (share < noise)
            return {};
        if (share > 1 - noise)
            return std::exchange(pool, {});
        owed_ += share * static_cast<double>(pool.total());
        const double amount = std::max(std::round(owed_), 0.0);
        owed_ -= amount;
        return takeFrom(pool, static_cast<std::uint64_t>(amount));
    }

private:
    double owed_ = 0;
};

/// Weight that leaves its stacks for callers that are not recorded.
struct Departures {
    /// By node: the weight of the stacks that it is outermost in, some of which leaves.
    std::map<State, std::vector<double>> offered;
    Weights leaving;

    void add(std::uint32_t node, std::size_t nodeCount, const Weights& whole, const Weights& part) {
        for (const State state : stackStates)
            if (whole[state] > 0)
                offered.try_emplace(state, nodeCount).first->second[node] +=
                    static_cast<double>(whole[state]);
        leaving += part;
    }
};

class EstimatingFilter {
public:
    EstimatingFilter(CountedCalls& calls, const FrameFilter& filter)
        : filter_(filter), calls_(calls), nodes_(calls.graph.nodes), roles_(*calls.graph.match, filter) {
        calls_.graph.filter = filter.describe();
        calls_.rates = withEntrances(std::move(calls_.rates));
        forEachStack(*calls.graph.match, HeapMetric::Bytes,
                     [this](const WeighedStack& stack) { stacks_.push_back(stack); });
    }

    std::vector<WeighedStack> run() {
        if (!filter_.focus.text.empty())
            focus();
        if (!filter_.prune.text.empty())
            prune();
        hide();
        std::erase_if(stacks_, [](const WeighedStack& stack) { return stack.weights.total() == 0; });
        weighNodes();
        return std::move(stacks_);
    }

private:
    std::vector<bool> nodesThat(bool FrameRole::* role) {
        std::vector<bool> marks;
        marks.reserve(nodes_.size());
        for (const CallNode& node : nodes_)
            marks.push_back(roles_.of(node.name, node.guid, node.function).*role);
        return marks;
    }

    static std::uint32_t outermostOf(const WeighedStack& stack) {
        return stack.frames.front().function.index();
    }

    void focus() {
        const std::vector<double> shares = focusCalls(calls_, nodesThat(&FrameRole::isFocus));
        ShareTaker taker;
        for (WeighedStack& stack : stacks_)
            if (!roles_.holdsFocus(stack))
                stack.weights = taker.take(stack.weights, shares[outermostOf(stack)]);
    }

    void prune() {
        const std::vector<bool> isPruned = nodesThat(&FrameRole::isPruned);
        const std::vector<double> below = sharesBelow(calls_.rates, isPruned);
        const std::vector<double> shares = sharesOfRealCalls(calls_, below);
        Departures departures;
        ShareTaker taker;
        for (WeighedStack& stack : stacks_) {
            const Weights whole = stack.weights;
            departures.add(outermostOf(stack), nodes_.size(), whole,
                           taker.take(stack.weights, shares[outermostOf(stack)]));
        }
        for (const auto& [state, offered] : departures.offered) {
            const std::vector<double> claims = weightAtOutermost(calls_, offered, isPruned, below);
            settle(state, departures.leaving[state], claims,
                   std::accumulate(claims.begin(), claims.end(), 0.0));
        }
        dropCallsBelow(calls_, below);
    }

    void hide() {
        Departures departures;
        for (WeighedStack& stack : stacks_) {
            WeighedStack rest = roles_.cut(stack);
            if (rest.frames.empty())
                departures.add(outermostOf(stack), nodes_.size(), stack.weights,
                               std::exchange(rest.weights, {}));
            stack = std::move(rest);
        }
        std::vector<bool> isShown = nodesThat(&FrameRole::isHidden);
        isShown.flip();
        // What has no caller that is shown is dropped.
        for (const auto& [state, offered] : departures.offered)
            settle(state, departures.leaving[state], weightAtInnermost(calls_, offered, isShown),
                   static_cast<double>(departures.leaving[state]));
    }

    /// Divides `amount` among the functions by their `claims`, which are parts of `whole`.
    void settle(State state, std::uint64_t amount, llvm::ArrayRef<double> claims, double whole) {
        Weights pool;
        pool.add(state, amount);
        double claimed = 0;
        for (const auto& [node, claim] : llvm::zip(nodes_, claims)) {
            if (claim <= 0 || !node.function)
                continue;
            claimed += claim;
            const std::uint64_t due = partOf(amount, claimed / whole + 0.5 / static_cast<double>(amount + 1));
            stacks_.push_back(
                {{{node.name, node.guid, node.function}}, 0, takeFrom(pool, due - (amount - pool.total()))});
        }
    }

    void weighNodes() {
        std::vector<Weights> weights(nodes_.size());
        for (const WeighedStack& stack : stacks_)
            weights[stack.frames[stack.holder].function.index()] += stack.weights;
        const std::vector<bool> isHidden = nodesThat(&FrameRole::isHidden);
        for (const auto& [index, node] : llvm::enumerate(nodes_)) {
            node.isOwnEstimated = std::exchange(node.own, weights[index].total()) != weights[index].total();
            node.weights = weights[index];
            node.isFilteredOut = isHidden[index];
        }
    }

    const FrameFilter& filter_;
    CountedCalls& calls_;
    std::vector<CallNode>& nodes_;
    FrameRoles roles_;
    std::vector<WeighedStack> stacks_;
};

} // namespace

std::vector<WeighedStack> filterWholeStacks(const Match& match, HeapMetric metric,
                                            const FrameFilter& filter) {
    FrameRoles roles(match, filter);
    std::vector<WeighedStack> stacks;
    forEachStack(match, metric, [&](const WeighedStack& stack) {
        if (!roles.holdsFocus(stack))
            return;
        if (WeighedStack rest = roles.cut(stack); !rest.frames.empty())
            stacks.push_back(std::move(rest));
    });
    return stacks;
}

std::vector<WeighedStack> filterByEstimates(CountedCalls& calls, const FrameFilter& filter) {
    return EstimatingFilter(calls, filter).run();
}

} // namespace pgolens
