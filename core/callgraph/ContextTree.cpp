#include "core/callgraph/ContextTree.h"

#include "core/diagram/Labels.h"
#include "core/support/Format.h"

namespace pgolens {
namespace {

struct Frame {
    Name name;
    Guid guid = 0;
    FunctionId function;
    State state = State::Unknown;
    bool isInlined = false;
};

class Builder {
public:
    Builder(const Match& match, TreeDirection direction)
        : match_(match), index_(match), direction_(direction) {}

    ContextTree build() {
        if (match_.traits().weighsAllocations)
            for (const AllocationMatch& context : match_.allocations)
                addAllocation(context);
        else if (isSampleKind(match_.kind) && match_.profile->sample)
            for (const SampleRecord& record : match_.profile->sample->records) {
                stack_.clear();
                for (const ContextFrame& caller : record.callers)
                    push(caller.function, false);
                addInstance(record, false);
            }
        for (auto [node, states] : llvm::zip(tree_.nodes, states_)) {
            node.state = heaviestState(states, node.state);
            std::ranges::sort(node.children, [&](ContextId left, ContextId right) {
                return std::tie(tree_[right].total, left) < std::tie(tree_[left].total, right);
            });
        }
        tree_.heaviest.resize(match_.functions.size());
        for (const auto& [index, node] : llvm::enumerate(tree_.nodes)) {
            if (!node.function)
                continue;
            ContextId& heaviest = tree_.heaviest[node.function.index()];
            if (!heaviest || node.total > tree_[heaviest].total)
                heaviest = ContextId(index);
        }
        return std::move(tree_);
    }

private:
    void push(const Symbol& symbol, bool isInlined) {
        Frame frame = {symbol.name, symbol.guid, index_.find(symbol.guid), State::Unknown, isInlined};
        if (frame.function) {
            const FunctionMatch& function = match_[frame.function];
            frame.name = function.name;
            frame.state = heaviestState(function.weights, function.state);
        }
        stack_.push_back(frame);
    }

    void addInstance(const SampleRecord& record, bool isInlined) {
        push(record.function, isInlined);
        for (const SampleRecord& inlinee : record.inlinees)
            addInstance(inlinee, true);
        std::uint64_t own = 0;
        for (const BodySample& line : record.body)
            own = llvm::SaturatingAdd(own, line.count);
        // Losses are known for the function as a whole, so each instance gets its share.
        const FunctionId function = stack_.back().function;
        const Weights weights = function ? match_[function].weights : Weights();
        const auto part = [&](std::uint64_t weight) { return partOf(own, shareOf(weight, weights.total())); };
        addStack(own, part(weights.lost()), part(weights[State::Recovered]));
        stack_.pop_back();
    }

    void addAllocation(const AllocationMatch& context) {
        stack_.clear();
        for (const FrameMatch& frame : llvm::reverse(context.frames))
            stack_.push_back({frame.name, frame.guid, index_.find(frame.guid), frame.state, frame.isInlined});
        const std::uint64_t bytes = context.info[MemField::TotalSize];
        addStack(bytes, isLoss(context.state) ? bytes : 0, context.state == State::Recovered ? bytes : 0);
    }

    void addStack(std::uint64_t weight, std::uint64_t lost, std::uint64_t recovered) {
        if (weight == 0)
            return;
        ContextId current(0);
        const auto count = [&] {
            ContextNode& node = tree_.nodes[current.index()];
            node.total = llvm::SaturatingAdd(node.total, weight);
            node.lost = llvm::SaturatingAdd(node.lost, lost);
            node.recovered = llvm::SaturatingAdd(node.recovered, recovered);
        };
        count();
        for (std::size_t step = 0; step < stack_.size(); ++step) {
            const Frame& frame =
                stack_[direction_ == TreeDirection::TopDown ? step : stack_.size() - 1 - step];
            current = childOf(current, frame);
            tree_.nodes[current.index()].isInlined &= frame.isInlined;
            states_[current.index()].add(frame.state, weight);
            count();
        }
        tree_.nodes[current.index()].own = llvm::SaturatingAdd(tree_[current].own, weight);
    }

    ContextId childOf(ContextId parent, const Frame& frame) {
        const auto [entry, isNew] = children_.try_emplace({parent.index(), frame.guid}, tree_.nodes.size());
        if (isNew) {
            tree_.nodes[parent.index()].children.push_back(entry->second);
            tree_.nodes.push_back({.name = frame.name,
                                   .guid = frame.guid,
                                   .function = frame.function,
                                   .parent = parent,
                                   .depth = tree_[parent].depth + 1,
                                   .state = frame.state,
                                   .isInlined = frame.isInlined});
            states_.emplace_back();
        }
        return entry->second;
    }

    const Match& match_;
    FunctionIndex index_;
    TreeDirection direction_;
    ContextTree tree_ = {std::vector<ContextNode>(1)};
    std::vector<Weights> states_ = std::vector<Weights>(1);
    llvm::DenseMap<std::pair<std::uint32_t, Guid>, ContextId> children_;
    /// Outermost first.
    std::vector<Frame> stack_;
};

} // namespace

bool hasContexts(ProfileKind kind) {
    return traitsOf(kind).hasContexts;
}

ContextTree buildContextTree(const Match& match, TreeDirection direction) {
    return Builder(match, direction).build();
}

FoundFrames findFrames(const ContextTree& tree, llvm::function_ref<bool(const ContextNode&)> isWanted) {
    FoundFrames found = {std::vector<bool>(tree.nodes.size())};
    std::vector<bool> isCovered(tree.nodes.size());
    std::unordered_map<Guid, bool> answers;
    for (std::size_t index = 1; index < tree.nodes.size(); ++index) {
        const ContextNode& node = tree.nodes[index];
        const auto [answer, isNew] = answers.try_emplace(node.guid);
        if (isNew)
            answer->second = isWanted(node);
        found.isFound[index] = answer->second;
        isCovered[index] = answer->second || isCovered[node.parent.index()];
        if (answer->second && !isCovered[node.parent.index()]) {
            found.outermost.emplace_back(index);
            found.weight = llvm::SaturatingAdd(found.weight, node.total);
        }
    }
    std::ranges::sort(found.outermost, {}, [&](ContextId id) { return std::pair(~tree[id].total, id); });
    return found;
}

} // namespace pgolens
