#include "core/toolchain/Instrumentation.h"

#include "core/program/Components.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/IntrinsicInst.h>

namespace pgolens {
namespace {

/// Whether the block was put on a critical edge to hold a counter.
bool splitsEdge(const llvm::BasicBlock& block) {
    return block.getName().contains("_crit_edge") && block.size() == 2 && block.getSinglePredecessor() &&
           block.getSingleSuccessor();
}

Instrumentation::Place joinEdge(llvm::BasicBlock& block) {
    llvm::BasicBlock* from = block.getSinglePredecessor();
    llvm::BasicBlock* to = block.getSingleSuccessor();
    const auto slot =
        static_cast<unsigned>(llvm::find(llvm::successors(from), &block) - llvm::succ_begin(from));
    from->getTerminator()->setSuccessor(slot, to);
    to->replacePhiUsesWith(&block, from);
    block.eraseFromParent();
    return {from, slot};
}

Instrumentation removeFrom(llvm::ArrayRef<llvm::InstrProfInstBase*> calls) {
    Instrumentation found{.key = Name(llvm::getPGOFuncNameVarInitializer(calls.front()->getName())),
                          .hash = calls.front()->getHash()->getZExtValue()};
    for (llvm::InstrProfInstBase* call : calls) {
        if (call->getIntrinsicID() == llvm::Intrinsic::instrprof_increment) {
            llvm::BasicBlock& block = *call->getParent();
            Instrumentation::Place& place =
                found.counters[llvm::cast<llvm::InstrProfIncrementInst>(call)->getIndex()->getZExtValue()];
            if (splitsEdge(block)) {
                place = joinEdge(block);
                continue;
            }
            place = {&block};
        } else if (call->getIntrinsicID() == llvm::Intrinsic::instrprof_increment_step) {
            if (const llvm::SelectInst* select = selectAfter(*call))
                found.countedSelects.insert(select);
        }
        eraseProfilingCall(*call);
    }
    return found;
}

} // namespace

std::vector<llvm::InstrProfInstBase*> profilingCallsIn(llvm::Function& function) {
    std::vector<llvm::InstrProfInstBase*> calls;
    for (llvm::BasicBlock& block : function)
        for (llvm::Instruction& instruction : block)
            if (auto* call = llvm::dyn_cast<llvm::InstrProfInstBase>(&instruction))
                calls.push_back(call);
    return calls;
}

const llvm::SelectInst* selectAfter(const llvm::InstrProfInstBase& call) {
    const auto rest = llvm::make_range(call.getIterator(), call.getParent()->end());
    const auto select = llvm::find_if(rest, llvm::IsaPred<llvm::SelectInst>);
    return select == rest.end() ? nullptr : llvm::cast<llvm::SelectInst>(&*select);
}

void eraseProfilingCall(llvm::InstrProfInstBase& call) {
    auto* cast = llvm::dyn_cast_or_null<llvm::CastInst>(call.getPrevNode());
    const bool isOwn = cast && !cast->use_empty();
    call.eraseFromParent();
    if (isOwn && cast->use_empty())
        cast->eraseFromParent();
}

Instrumentations removeInstrumentation(llvm::Module& module) {
    Instrumentations result;
    for (llvm::Function& function : module) {
        if (const std::vector<llvm::InstrProfInstBase*> calls = profilingCallsIn(function); !calls.empty())
            result[&function] = removeFrom(calls);
    }
    for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(module.globals())) {
        variable.removeDeadConstantUsers();
        if (variable.use_empty() &&
            (variable.getName().starts_with("__profn_") || variable.getName().starts_with("__llvm_profile_")))
            variable.eraseFromParent();
    }
    return result;
}

CounterPlan planOf(const Instrumentation& instrumentation, const llvm::Function& function,
                   const Function& facts) {
    llvm::DenseMap<const llvm::BasicBlock*, BlockId> ids;
    for (const auto [index, block] : llvm::enumerate(function))
        ids[&block] = BlockId(index);
    std::vector<EdgeId> anEdgeInto(facts.blocks.size());
    for (const auto [index, edge] : llvm::enumerate(facts.edges))
        if (edge.to)
            anEdgeInto[edge.to.index()] = EdgeId(index);

    CounterPlan plan;
    std::vector<bool> isCounted(facts.edges.size());
    for (const auto& [index, place] : instrumentation.counters) {
        // A counter in a block stands for its only way in or its only way out. If it has both, they are
        // equal.
        const BlockId block = ids.lookup(place.block);
        const Span out = facts[block].edges;
        EdgeId edge(out.begin + place.slot.value_or(0));
        if (const EdgeId in = anEdgeInto[block.index()];
            !place.slot && in && !isCounted[in.index()] && (out.size() > 1 || block == BlockId(0)))
            edge = in;
        isCounted[edge.index()] = true;
        plan.counted.push_back(edge);
    }

    // The rest is the spanning tree, but for edges to landing pads, which cannot be split and so count 0.
    Components components(facts);
    for (const bool toLandingPad : {false, true})
        for (const auto [index, edge] : llvm::enumerate(facts.edges))
            if (!isCounted[index] && (edge.to && facts[edge.to].isLandingPad) == toLandingPad &&
                !components.add(edge))
                plan.uncountable.emplace_back(index);
    return plan;
}

} // namespace pgolens
