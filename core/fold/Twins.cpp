#include "core/fold/Twins.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>

namespace pgolens {
namespace {

using llvm::LLVMContext;
using llvm::MDNode;

/// The comparator takes each twin's mention of itself for the same thing, which it is only if both names end
/// up as one function, or if it is a call that always reaches this code.
bool dependsOnOwnIdentity(const llvm::Function& function) {
    return llvm::any_of(function.uses(), [&function](const llvm::Use& use) {
        const auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
        if (!user || user->getFunction() != &function)
            return false;
        const auto* call = llvm::dyn_cast<llvm::CallBase>(user);
        const bool isCall = call && call->isCallee(&use);
        return function.isInterposable() || !(isCall || function.hasGlobalUnnamedAddr());
    });
}

/// A loop's node is distinct, and holds its source range beside its properties.
std::vector<const llvm::Metadata*> loopProperties(const MDNode& loop) {
    std::vector<const llvm::Metadata*> properties;
    for (const llvm::Metadata* operand : loop.operands())
        if (operand != &loop && !llvm::isa_and_nonnull<llvm::DILocation>(operand))
            properties.push_back(operand);
    return properties;
}

MDNode* commonMetadata(unsigned kind, MDNode* own, MDNode* other) {
    switch (kind) {
    case LLVMContext::MD_DIAssignID:
    case LLVMContext::MD_irr_loop:
        return own;
    case LLVMContext::MD_tbaa:
        return MDNode::getMostGenericTBAA(own, other);
    case LLVMContext::MD_loop:
        return other && loopProperties(*own) == loopProperties(*other) ? own : nullptr;
    default:
        return own == other ? own : nullptr;
    }
}

void addIrreducibleLoopWeight(llvm::Instruction& kept, const llvm::BasicBlock& twin) {
    if (const std::optional<std::uint64_t> weight = twin.getIrrLoopHeaderWeight()) {
        const std::uint64_t sum =
            llvm::SaturatingAdd(*weight, kept.getParent()->getIrrLoopHeaderWeight().value_or(0));
        kept.setMetadata(LLVMContext::MD_irr_loop,
                         llvm::MDBuilder(kept.getContext()).createIrrLoopHeaderWeight(sum));
    }
}

} // namespace

std::vector<llvm::Instruction*> instructionsInOrder(llvm::Function& function) {
    std::vector<llvm::Instruction*> instructions;
    for (llvm::BasicBlock* block : llvm::depth_first(&function))
        llvm::append_range(instructions, llvm::make_pointer_range(*block));
    return instructions;
}

bool mayBeFolded(const llvm::Function& function) {
    return !function.isDeclarationForLinker() && !function.isPresplitCoroutine() &&
           !function.hasFnAttribute(llvm::Attribute::Naked) && !dependsOnOwnIdentity(function) &&
           llvm::none_of(function, [](const llvm::BasicBlock& block) { return block.hasAddressTaken(); });
}

Traits traitsOf(llvm::Function& function) {
    Traits traits;
    const auto add = [&traits](std::size_t place, const void* trait) {
        if (trait)
            traits.insert(traits.end(), {place, reinterpret_cast<std::uintptr_t>(trait)});
    };
    // The personality, the prefix data and the prologue data.
    for (const llvm::Use& operand : function.operands())
        add(operand.getOperandNo(), operand.get());
    for (const unsigned kind :
         {LLVMContext::MD_type, LLVMContext::MD_kcfi_type, LLVMContext::MD_func_sanitize}) {
        llvm::SmallVector<MDNode*> nodes;
        function.getMetadata(kind, nodes);
        for (const MDNode* node : nodes)
            add(kind, node);
    }
    for (const auto& [place, instruction] : llvm::enumerate(instructionsInOrder(function))) {
        add(place, instruction->getMetadata(LLVMContext::MD_memprof));
        add(place, instruction->getMetadata(LLVMContext::MD_callsite));
        if (llvm::isa<llvm::NoAliasScopeDeclInst>(instruction))
            continue;
        for (const llvm::Value* operand : instruction->operand_values())
            add(place, llvm::dyn_cast<llvm::MetadataAsValue>(operand));
    }
    return traits;
}

void keepCommonAssumptions(llvm::Function& kept, llvm::Function& twin) {
    for (const auto& [own, other] : llvm::zip_equal(instructionsInOrder(kept), instructionsInOrder(twin))) {
        own->andIRFlags(other);
        llvm::SmallVector<std::pair<unsigned, MDNode*>> attachments;
        own->getAllMetadataOtherThanDebugLoc(attachments);
        for (const auto& [kind, node] : attachments)
            own->setMetadata(kind, commonMetadata(kind, node, other->getMetadata(kind)));
        if (own->isTerminator())
            addIrreducibleLoopWeight(*own, *other->getParent());
    }
}

} // namespace pgolens
