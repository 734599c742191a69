#include "core/callgraph/Stacks.h"

#include "core/diagram/Labels.h"
#include "core/support/Format.h"

#include <unordered_map>

namespace pgolens {
namespace {

class StackWalker {
public:
    StackWalker(const Match& match, StackVisitor visit) : match_(match), visit_(visit) {
        // Not a `FunctionIndex`: under a name that repair has given to another record, that finds the other.
        for (const auto& [index, function] : llvm::enumerate(match.functions))
            functions_.try_emplace(function->guid, index);
    }

    void walkSamples() {
        for (const std::shared_ptr<const FunctionMatch>& function : match_.functions)
            unvisited_.push_back(function->weights);
        for (const SampleRecord& record : match_.profile->sample->records) {
            stack_.frames.clear();
            for (const ContextFrame& caller : record.callers)
                push(caller.function, false);
            walkInstance(record, false);
        }
    }

    void walkAllocations(HeapMetric metric) {
        for (const auto& [index, context] : llvm::enumerate(match_.allocations)) {
            stack_ = {.context = AllocationId(index)};
            stack_.weights.add(context.state, weightOf(context, metric));
            for (const FrameMatch& frame : llvm::reverse(context.frames)) {
                push({frame.name, frame.guid}, frame.isInlined);
                if (stack_.frames.back().function == context.function)
                    stack_.holder = stack_.frames.back().depth;
            }
            if (stack_.weights.total() > 0 || metric == HeapMetric::Bytes)
                visit_(stack_);
        }
    }

private:
    void push(const Symbol& symbol, bool isInlined) {
        const auto found = functions_.find(symbol.guid);
        const FunctionId function = found == functions_.end() ? FunctionId() : found->second;
        const bool isNamed = function && !match_[function].name.empty();
        stack_.frames.push_back({isNamed ? match_[function].name : symbol.name, symbol.guid, function,
                                 static_cast<std::uint32_t>(stack_.frames.size()), isInlined});
    }

    void walkInstance(const SampleRecord& record, bool isInlined) {
        push(record.function, isInlined);
        for (const SampleRecord& inlinee : record.inlinees)
            walkInstance(inlinee, true);
        std::uint64_t own = 0;
        for (const BodySample& line : record.body)
            own = llvm::SaturatingAdd(own, line.count);
        // Losses are known for the function as a whole, so each instance gets its share.
        if (const FunctionId function = stack_.frames.back().function; function && own > 0) {
            stack_.holder = stack_.frames.back().depth;
            stack_.weights = takeFrom(unvisited_[function.index()], own);
            visit_(stack_);
        }
        stack_.frames.pop_back();
    }

    const Match& match_;
    StackVisitor visit_;
    std::unordered_map<Guid, FunctionId> functions_;
    std::vector<Weights> unvisited_;
    WeighedStack stack_;
};

} // namespace

void forEachStack(const Match& match, HeapMetric metric, StackVisitor visit) {
    switch (match.traits().records) {
    case RecordType::Counters:
        for (const auto& [index, function] : llvm::enumerate(match.functions))
            if (function->weights.total() > 0)
                visit({{{function->name, function->guid, FunctionId(index)}}, 0, function->weights});
        break;
    case RecordType::Samples:
        if (match.profile->sample)
            StackWalker(match, visit).walkSamples();
        break;
    case RecordType::Allocations:
        StackWalker(match, visit).walkAllocations(metric);
        break;
    }
}

Weights takeFrom(Weights& pool, std::uint64_t amount) {
    Weights taken;
    Weights left;
    std::uint64_t rest = pool.total();
    for (const State state : stackStates) {
        const std::uint64_t held = pool[state];
        const double share = shareOf(held, rest);
        rest -= std::min(rest, held);
        // At least what the later states cannot give, so that rounding loses nothing.
        const std::uint64_t part =
            std::min({std::max(partOf(amount, share), amount - std::min(amount, rest)), amount, held});
        amount -= part;
        taken.add(state, part);
        left.add(state, held - part);
    }
    pool = left;
    return taken;
}

} // namespace pgolens
