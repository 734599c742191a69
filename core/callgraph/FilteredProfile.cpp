#include "core/callgraph/FilteredProfile.h"

#include "core/callgraph/StackFiltering.h"

namespace pgolens {

FilteredProfile::FilteredProfile(std::shared_ptr<const Match> match, FrameFilter filter, HeapMetric metric)
    : match_(std::move(match)), filter_(std::move(filter)), scale_(scaleOf(*match_, metric)) {}

const Weights& FilteredProfile::weightsOf(FunctionId function) const {
    return isPlain() ? (*match_)[function].weights : filtered().weights[function.index()];
}

std::uint64_t FilteredProfile::shownWeight() const {
    return isPlain() ? scale_.total : filtered().sum;
}

llvm::ArrayRef<std::uint64_t> FilteredProfile::contextWeights() const {
    return isPlain() || isEstimated() ? llvm::ArrayRef<std::uint64_t>()
                                      : llvm::ArrayRef(filtered().contextWeights);
}

void FilteredProfile::forEachStack(StackVisitor visit) const {
    if (isPlain())
        return pgolens::forEachStack(*match_, scale_.metric, visit);
    for (const WeighedStack& stack : filtered().stacks)
        visit(stack);
}

const FilteredProfile::Filtered& FilteredProfile::filtered() const {
    std::call_once(isFiltered_, [this] {
        if (isEstimated()) {
            filtered_.calls = countCalls(match_);
            filtered_.stacks = filterByEstimates(filtered_.calls, filter_);
        } else {
            filtered_.stacks = filterWholeStacks(*match_, scale_.metric, filter_);
        }
        filtered_.weights.resize(match_->functions.size());
        filtered_.contextWeights.resize(match_->allocations.size());
        for (const WeighedStack& stack : filtered_.stacks) {
            if (const FunctionId holder = stack.frames[stack.holder].function)
                filtered_.weights[holder.index()] += stack.weights;
            if (stack.context)
                filtered_.contextWeights[stack.context.index()] = stack.weights.total();
            filtered_.sum = llvm::SaturatingAdd(filtered_.sum, stack.weights.total());
        }
    });
    return filtered_;
}

const CallGraph& FilteredProfile::graph() const {
    std::call_once(hasGraph_, [this] { graph_ = isPlain() ? buildCallGraph(match_) : makeGraph(); });
    return graph_;
}

CallGraph FilteredProfile::makeGraph() const {
    if (isEstimated())
        return weighCalls(filtered().calls);
    CallGraph graph = buildHeapGraph(match_, scale_, filtered().stacks);
    graph.filter = filter_.describe();
    for (auto [index, node] : llvm::enumerate(graph.nodes))
        node.isFilteredOut = filter_.isActive() && !node.allocation && graph.shape.leaving(index).empty();
    return graph;
}

} // namespace pgolens
