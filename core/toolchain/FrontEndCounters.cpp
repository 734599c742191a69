#include "core/toolchain/FrontEndCounters.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/ProfileData/InstrProf.h>
#include <llvm/Transforms/Scalar/LowerExpectIntrinsic.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace pgolens {
namespace {

// Clang emits the clean-up of a scope once for all ways out of it. Each way first stores its number in this
// variable, and a switch after the clean-up goes on by that number. No counter tells those edges apart.
bool isCleanupSlot(const llvm::Value* pointer) {
    return pointer->getName() == "cleanup.dest.slot";
}

const llvm::SwitchInst* dispatchOf(const llvm::BasicBlock& block) {
    const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(block.getTerminator());
    const auto* load = choice ? llvm::dyn_cast<llvm::LoadInst>(choice->getCondition()) : nullptr;
    return load && isCleanupSlot(load->getPointerOperand()) ? choice : nullptr;
}

using StoredWays = llvm::DenseMap<const llvm::BasicBlock*, const llvm::Value*>;

/// The blocks that store `way`, and from which it comes to the switch of `dispatch`.
std::vector<const llvm::BasicBlock*> sourcesOf(const llvm::ConstantInt* way, const llvm::BasicBlock& dispatch,
                                               const StoredWays& stored) {
    std::vector<const llvm::BasicBlock*> sources;
    llvm::SmallPtrSet<const llvm::BasicBlock*, 16> seen = {&dispatch};
    for (llvm::SmallVector<const llvm::BasicBlock*> open = {&dispatch}; !open.empty();) {
        const llvm::BasicBlock* block = open.pop_back_val();
        if (const llvm::Value* value = stored.lookup(block)) {
            if (value == way)
                sources.push_back(block);
            continue;
        }
        for (const llvm::BasicBlock* before : llvm::predecessors(block)) {
            const llvm::SwitchInst* inner = dispatchOf(*before);
            if ((!inner || inner->findCaseValue(way)->getCaseSuccessor() == block) &&
                seen.insert(before).second)
                open.push_back(before);
        }
    }
    return sources;
}

void findCleanupExits(const llvm::Function& function, Instrumentation& found) {
    StoredWays stored;
    for (const llvm::Instruction& instruction : llvm::instructions(function))
        if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
            store && isCleanupSlot(store->getPointerOperand()))
            stored[store->getParent()] = store->getValueOperand();
    for (const llvm::BasicBlock& block : function)
        if (const llvm::SwitchInst* dispatch = dispatchOf(block))
            for (const auto& way : dispatch->cases())
                for (const llvm::BasicBlock* source : sourcesOf(way.getCaseValue(), block, stored))
                    found.cleanupExits.push_back({{&block, way.getSuccessorIndex()}, source});
}

void note(const llvm::InstrProfCntrInstBase& call, Instrumentation& found) {
    const auto counter = static_cast<std::uint32_t>(call.getIndex()->getZExtValue());
    if (counter >= found.frontEndCounters)
        return;
    if (call.getIntrinsicID() != llvm::Intrinsic::instrprof_increment_step) {
        found.increments.push_back({counter, call.getParent(), nullptr});
    } else if (const llvm::SelectInst* select = selectAfter(call)) {
        found.countedSelects.insert(select);
        found.increments.push_back({counter, call.getParent(), select});
    }
}

void promoteVariables(llvm::Function& function) {
    std::vector<llvm::AllocaInst*> variables;
    for (llvm::Instruction& instruction : function.getEntryBlock())
        if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
            variable && llvm::isAllocaPromotable(variable))
            variables.push_back(variable);
    llvm::DominatorTree dominators(function);
    llvm::PromoteMemToReg(variables, dominators);
}

} // namespace

Instrumentations removeFrontEndCounters(llvm::Module& module) {
    Instrumentations result;
    llvm::FunctionAnalysisManager noAnalyses;
    for (llvm::Function& function : module) {
        if (function.isDeclaration())
            continue;
        llvm::EliminateUnreachableBlocks(function);
        for (llvm::InstrProfInstBase* call : profilingCallsIn(function)) {
            if (const auto* increment = llvm::dyn_cast<llvm::InstrProfCntrInstBase>(call);
                increment && !llvm::isa<llvm::InstrProfTimestampInst>(call)) {
                const auto [entry, isNew] = result.try_emplace(&function);
                if (isNew)
                    entry->second = {.key = Name(llvm::getPGOFuncNameVarInitializer(call->getName())),
                                     .hash = call->getHash()->getZExtValue(),
                                     .frontEndCounters = static_cast<std::uint32_t>(
                                         increment->getNumCounters()->getZExtValue())};
                note(*increment, entry->second);
            }
            eraseProfilingCall(*call);
        }
        if (const auto found = result.find(&function); found != result.end())
            findCleanupExits(function, found->second);
        promoteVariables(function);
        llvm::LowerExpectIntrinsicPass().run(function, noAnalyses);
    }
    return result;
}

void addFrontEndCounters(const Instrumentation& instrumentation, const llvm::Function& function,
                         Function& facts) {
    llvm::DenseMap<const llvm::BasicBlock*, BlockId> blocks;
    llvm::DenseMap<const llvm::Instruction*, Id<Select>> selects;
    for (const auto [index, block] : llvm::enumerate(function)) {
        blocks[&block] = BlockId(index);
        for (const llvm::Instruction& instruction : block)
            if (instrumentation.countedSelects.contains(&instruction))
                selects.try_emplace(&instruction, selects.size());
    }
    facts.frontEndCounters = instrumentation.frontEndCounters;
    for (const auto& [counter, block, select] : instrumentation.increments)
        facts.increments.push_back({counter, blocks.at(block), selects.lookup(select)});
    for (const auto& [exit, source] : instrumentation.cleanupExits)
        facts.cleanupExits.push_back(
            {EdgeId(facts[blocks.at(exit.block)].edges.begin + *exit.slot), blocks.at(source)});
}

} // namespace pgolens
