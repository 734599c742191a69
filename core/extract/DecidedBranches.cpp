#include "core/extract/DecidedBranches.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

namespace pgolens {
namespace {

/// A cast, a mask and a comparison are as far as a test of a result goes.
constexpr std::size_t mostSteps = 4;

bool isVariable(const llvm::Value* value) {
    return !llvm::isa<llvm::Constant>(value);
}

/// The phi of `block` on which its condition alone depends, and the steps from the condition back to it.
llvm::PHINode* traceCondition(llvm::BasicBlock& block, llvm::SmallVectorImpl<llvm::Instruction*>& steps) {
    llvm::Instruction* terminator = block.getTerminator();
    if (!llvm::isa<llvm::BranchInst, llvm::SwitchInst>(terminator) || terminator->getNumSuccessors() < 2)
        return nullptr;
    auto* step = llvm::dyn_cast<llvm::Instruction>(terminator->getOperand(0));
    while (step && step->getParent() == &block && steps.size() <= mostSteps) {
        if (auto* phi = llvm::dyn_cast<llvm::PHINode>(step))
            return phi;
        if (!llvm::isa<llvm::CmpInst, llvm::CastInst, llvm::BinaryOperator, llvm::ExtractValueInst>(step) ||
            llvm::count_if(step->operand_values(), isVariable) != 1)
            break;
        steps.push_back(step);
        step = llvm::dyn_cast<llvm::Instruction>(*llvm::find_if(step->operand_values(), isVariable));
    }
    return nullptr;
}

llvm::ConstantInt* fold(llvm::Constant* value, llvm::ArrayRef<llvm::Instruction*> steps) {
    for (llvm::Instruction* step : llvm::reverse(steps)) {
        if (!value)
            break;
        llvm::SmallVector<llvm::Constant*, 2> operands;
        for (llvm::Value* operand : step->operand_values())
            operands.push_back(isVariable(operand) ? value : llvm::cast<llvm::Constant>(operand));
        value = llvm::ConstantFoldInstOperands(step, operands, step->getDataLayout());
    }
    return llvm::dyn_cast_or_null<llvm::ConstantInt>(value);
}

} // namespace

DecidedSlots findDecidedSlots(llvm::Function& function) {
    DecidedSlots slots;
    for (llvm::BasicBlock& block : function) {
        llvm::SmallVector<llvm::Instruction*, mostSteps> steps;
        const llvm::PHINode* phi = traceCondition(block, steps);
        if (!phi)
            continue;
        llvm::DenseMap<const llvm::ConstantInt*, std::uint32_t> cases;
        if (auto* choice = llvm::dyn_cast<llvm::SwitchInst>(block.getTerminator()))
            for (const auto& entry : choice->cases())
                cases[entry.getCaseValue()] = entry.getSuccessorIndex();
        else
            cases[llvm::ConstantInt::getFalse(block.getContext())] = 1;
        for (const auto [from, value] : llvm::zip_equal(phi->blocks(), phi->incoming_values()))
            if (const llvm::ConstantInt* condition = fold(llvm::dyn_cast<llvm::Constant>(value), steps))
                slots[{from, &block}] = cases.lookup(condition);
    }
    return slots;
}

} // namespace pgolens
