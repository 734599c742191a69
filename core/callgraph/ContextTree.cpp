#include "core/callgraph/ContextTree.h"

namespace pgolens {
namespace {

class Builder {
public:
    Builder(const FilteredProfile& profile, TreeDirection direction)
        : profile_(profile), match_(*profile.match()), direction_(direction) {}

    ContextTree build() {
        if (hasContexts(match_.kind))
            profile_.forEachStack([this](const WeighedStack& stack) { addStack(stack); });
        for (ContextNode& node : tree_.nodes) {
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
    void addStack(const WeighedStack& stack) {
        const std::uint64_t weight = stack.weights.total();
        if (weight == 0)
            return;
        ContextId current(0);
        const auto count = [&] {
            ContextNode& node = tree_.nodes[current.index()];
            node.total = llvm::SaturatingAdd(node.total, weight);
            node.lost = llvm::SaturatingAdd(node.lost, stack.weights.lost());
            node.recovered = llvm::SaturatingAdd(node.recovered, stack.weights[State::Recovered]);
        };
        count();
        for (std::size_t step = 0; step < stack.frames.size(); ++step) {
            const StackFrame& frame =
                stack.frames[direction_ == TreeDirection::TopDown ? step : stack.frames.size() - 1 - step];
            current = childOf(current, frame);
            tree_.nodes[current.index()].isInlined &= frame.isInlined;
            count();
        }
        tree_.nodes[current.index()].own = llvm::SaturatingAdd(tree_[current].own, weight);
    }

    ContextId childOf(ContextId parent, const StackFrame& frame) {
        const auto [entry, isNew] = children_.try_emplace({parent.index(), frame.guid}, tree_.nodes.size());
        if (isNew) {
            tree_.nodes[parent.index()].children.push_back(entry->second);
            tree_.nodes.push_back({.name = frame.name,
                                   .guid = frame.guid,
                                   .function = frame.function,
                                   .parent = parent,
                                   .depth = tree_[parent].depth + 1,
                                   .state = frame.function ? match_[frame.function].state : State::Unknown,
                                   .isInlined = frame.isInlined});
        }
        return entry->second;
    }

    const FilteredProfile& profile_;
    const Match& match_;
    TreeDirection direction_;
    ContextTree tree_ = {std::vector<ContextNode>(1)};
    llvm::DenseMap<std::pair<std::uint32_t, Guid>, ContextId> children_;
};

} // namespace

bool hasContexts(ProfileKind kind) {
    return traitsOf(kind).hasContexts;
}

ContextTree buildContextTree(const FilteredProfile& profile, TreeDirection direction) {
    return Builder(profile, direction).build();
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
