#include "core/extract/Fingerprint.h"

#include "core/extract/StableHash.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/Path.h>

namespace pgolens {
namespace {

void addType(StableHash& hash, const llvm::Type& type) {
    if (const auto* vector = llvm::dyn_cast<llvm::VectorType>(&type))
        hash.add('v').add(vector->getElementCount().getKnownMinValue());
    const llvm::Type& scalar = *type.getScalarType();
    if (scalar.isPointerTy())
        hash.add('p');
    else if (scalar.isIntegerTy() || scalar.isFloatingPointTy())
        hash.add(scalar.isIntegerTy() ? 'i' : 'f').add(scalar.getScalarSizeInBits());
    else
        hash.add(scalar.isAggregateType() ? 'a' : 'n');
}

void addCallShape(StableHash& hash, const llvm::CallBase& call) {
    // A call becomes an invoke when a destructor enters its scope, and is still the same call.
    if (const llvm::Intrinsic::ID intrinsic = call.getIntrinsicID())
        hash.add(llvm::Intrinsic::getBaseName(intrinsic));
    else
        hash.add(call.isIndirectCall() ? "indirect call" : "call");
    for (const llvm::Use& argument : call.args())
        addType(hash, *argument->getType());
}

void addGlobal(StableHash& hash, const llvm::GlobalValue& global, const llvm::DILocation* location) {
    const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&global);
    hash.add(variable ? 'g' : 'F');
    if (!variable || !variable->isConstant() || !variable->hasInitializer())
        return;
    const auto* data = llvm::dyn_cast<llvm::ConstantDataSequential>(variable->getInitializer());
    const llvm::StringRef name = variable->getName();
    if (!data || name.starts_with("__func__.") || name.starts_with("__FUNCTION__.") ||
        name.starts_with("__PRETTY_FUNCTION__."))
        return;
    const llvm::StringRef content = data->getRawDataValues();
    if (!location || !content.drop_back().ends_with(llvm::sys::path::filename(location->getFilename())))
        hash.add(content);
}

/// Whether a call's argument is the line of the call. Ignoring its top byte is no rule of any language: it
/// stays only because version 1 of snapshots and pins holds fingerprints that were made so.
bool isLineNumber(const llvm::ConstantInt& number, const llvm::Instruction& user) {
    // Small numbers are too often meant as they are.
    constexpr unsigned firstLine = 9;
    const llvm::DILocation* location = user.getDebugLoc();
    return location && location->getLine() >= firstLine && llvm::isa<llvm::CallBase>(user) &&
           (number.getLimitedValue() & 0xffffff) == location->getLine();
}

std::uint32_t hashOfOperand(const llvm::Value& operand, const llvm::Instruction& user) {
    StableHash hash;
    if (const auto* instruction = llvm::dyn_cast<llvm::Instruction>(&operand))
        return shapeOf(*instruction);
    if (const auto* argument = llvm::dyn_cast<llvm::Argument>(&operand))
        return hash.add('A').add(argument->getArgNo()).value();
    if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(&operand))
        return (isLineNumber(*number, user) ? hash.add('L') : hash.add('I').add(number->getValue())).value();
    if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(&operand))
        return hash.add('R').add(real->getValue().bitcastToAPInt()).value();
    if (const auto* assembly = llvm::dyn_cast<llvm::InlineAsm>(&operand))
        return hash.add(assembly->getAsmString()).value();
    const auto* constant = llvm::dyn_cast<llvm::Constant>(&operand);
    if (constant && constant->isNullValue())
        return hash.add('0').value();
    if (constant && constant->getType()->isPointerTy()) {
        const llvm::DataLayout& layout = user.getDataLayout();
        llvm::APInt offset(layout.getIndexTypeSizeInBits(constant->getType()), 0);
        const llvm::Value* base =
            constant->stripAndAccumulateConstantOffsets(layout, offset, /*AllowNonInbounds=*/true);
        if (const auto* global = llvm::dyn_cast<llvm::GlobalValue>(base))
            addGlobal(hash.add(offset), *global, user.getDebugLoc());
    }
    return hash.value();
}

/// In bytes, so that it does not matter through which types the front end spelled the address.
bool addAddress(StableHash& hash, const llvm::GetElementPtrInst& address) {
    const llvm::DataLayout& layout = address.getDataLayout();
    const unsigned width = layout.getIndexTypeSizeInBits(address.getType());
    llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4> indices;
    llvm::APInt offset(width, 0);
    if (!address.collectOffset(layout, width, indices, offset))
        return false;
    hash.add(hashOfOperand(*address.getPointerOperand(), address)).add(offset);
    for (const auto& [index, stride] : indices)
        hash.add(hashOfOperand(*index, address)).add(stride);
    return true;
}

std::uint32_t ownDetailOf(const llvm::Instruction& instruction, std::uint32_t shape) {
    StableHash hash;
    hash.add(shape);
    if (const auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction);
        address && addAddress(hash, *address))
        return hash.value();

    // A sum, for operands whose order follows the layout of blocks or the whim of a pass.
    std::uint64_t unordered = 0;
    if (const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&instruction)) {
        for (const auto& entry : choice->cases())
            unordered += hashOfOperand(*entry.getCaseValue(), instruction);
        return hash.add(hashOfOperand(*choice->getCondition(), instruction)).add(unordered).value();
    }
    const bool isUnordered = llvm::isa<llvm::PHINode>(instruction) ||
                             (llvm::isa<llvm::BinaryOperator>(instruction) && instruction.isCommutative());
    for (const llvm::Use& operand : instruction.operands()) {
        if (llvm::isa<llvm::BasicBlock>(operand))
            continue;
        if (isUnordered)
            unordered += hashOfOperand(*operand, instruction);
        else
            hash.add(hashOfOperand(*operand, instruction));
    }
    if (const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
        hash.add(
            instruction.getDataLayout().getTypeAllocSize(variable->getAllocatedType()).getKnownMinValue());
    else if (const auto* field = llvm::dyn_cast<llvm::ExtractValueInst>(&instruction))
        hash.add(field->getIndices().back());
    return hash.add(unordered).value();
}

/// Enough for `node->next->size > limit`, with a cast or two.
constexpr unsigned conditionDepth = 6;

/// What a value is computed from. Two variables of one type differ in nothing but their names.
std::uint32_t hashOfSources(const llvm::Value& value, unsigned depth) {
    if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&value);
        variable && !variable->hasPrivateLinkage())
        return StableHash().add(variable->getName()).value();
    const auto* instruction = llvm::dyn_cast<llvm::Instruction>(&value);
    if (!instruction)
        return 0;
    StableHash hash;
    hash.add(ownDetailOf(*instruction, shapeOf(*instruction)));
    // Phis and calls may have any number of operands, and phis lead back to themselves.
    if (depth == 1 || llvm::isa<llvm::PHINode, llvm::CallBase>(instruction))
        return hash.value();
    std::uint64_t unordered = 0;
    for (const llvm::Use& operand : instruction->operands()) {
        const std::uint32_t source = hashOfSources(*operand, depth - 1);
        if (instruction->isCommutative())
            unordered += source;
        else
            hash.add(source);
    }
    return hash.add(unordered).value();
}

/// A hash that a condition shares with its opposite, and which of the two it is.
std::pair<std::uint32_t, bool> testOf(const llvm::Value& condition, const llvm::Instruction& user) {
    const auto* comparison = llvm::dyn_cast<llvm::CmpInst>(&condition);
    if (!comparison)
        return {StableHash()
                    .add(hashOfOperand(condition, user))
                    .add(hashOfSources(condition, conditionDepth))
                    .value(),
                false};
    const auto hashOf = [&](const llvm::Value* side) {
        return StableHash()
            .add(hashOfOperand(*side, *comparison))
            .add(hashOfSources(*side, conditionDepth - 1))
            .value();
    };
    llvm::CmpInst::Predicate predicate = comparison->getPredicate();
    llvm::Value* left = comparison->getOperand(0);
    llvm::Value* right = comparison->getOperand(1);
    // The optimiser writes `x <= 9` as `x < 10`, so its opposite `x > 9` has to become `x >= 10`.
    if (auto* bound = llvm::dyn_cast<llvm::ConstantInt>(right); bound && llvm::ICmpInst::isGT(predicate)) {
        predicate = llvm::CmpInst::getNonStrictPredicate(predicate);
        right = llvm::ConstantInt::get(bound->getType(), bound->getValue() + 1);
    }
    const llvm::CmpInst::Predicate inverse = llvm::CmpInst::getInversePredicate(predicate);
    return {StableHash()
                .add(llvm::CmpInst::getPredicateName(std::min(predicate, inverse)))
                .add(hashOf(left))
                .add(hashOf(right))
                .value(),
            inverse < predicate};
}

} // namespace

std::uint32_t shapeOf(const llvm::Instruction& instruction) {
    StableHash hash;
    addType(hash, *instruction.getType());
    if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
        addCallShape(hash, *call);
        return hash.value();
    }
    hash.add(instruction.getOpcodeName());
    if (const auto* comparison = llvm::dyn_cast<llvm::CmpInst>(&instruction))
        hash.add(llvm::CmpInst::getPredicateName(comparison->getPredicate()));
    else if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction))
        hash.add(llvm::AtomicRMWInst::getOperationName(update->getOperation()));
    if (instruction.getNumOperands() > 0 &&
        llvm::isa<llvm::CmpInst, llvm::CastInst, llvm::StoreInst, llvm::ReturnInst, llvm::BranchInst,
                  llvm::SwitchInst>(instruction))
        addType(hash, *instruction.getOperand(0)->getType());
    return hash.value();
}

std::uint32_t detailOf(const llvm::Instruction& instruction, std::uint32_t shape) {
    // The first operand of a switch, a select and a two-way branch is the condition.
    if (llvm::isa<llvm::SwitchInst>(instruction))
        return StableHash()
            .add(ownDetailOf(instruction, shape))
            .add(hashOfSources(*instruction.getOperand(0), conditionDepth))
            .value();
    const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction);
    if (!llvm::isa<llvm::SelectInst>(instruction) && !(branch && branch->isConditional()))
        return ownDetailOf(instruction, shape);
    const auto [test, isOpposite] = testOf(*instruction.getOperand(0), instruction);
    const std::uint64_t arms = branch
                                   ? 0
                                   : std::uint64_t{hashOfOperand(*instruction.getOperand(1), instruction)} +
                                         hashOfOperand(*instruction.getOperand(2), instruction);
    return (StableHash().add(shape).add(test).add(arms).value() & ~1U) | (isOpposite ? 1U : 0U);
}

} // namespace pgolens
