#include "core/fold/InstructionProfiles.h"

#include "core/support/Format.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ProfDataUtils.h>
#include <llvm/ProfileData/InstrProf.h>

namespace pgolens {
namespace {

using Counts = std::map<std::uint64_t, std::uint64_t>;

void add(std::uint64_t& sum, std::uint64_t count) {
    sum = llvm::SaturatingAdd(sum, count);
}

std::vector<std::uint64_t> numbersIn(const llvm::MDNode& node) {
    std::vector<std::uint64_t> numbers;
    for (const llvm::MDOperand& operand : node.operands())
        if (const auto* number = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(operand))
            numbers.push_back(number->getLimitedValue());
    return numbers;
}

/// Reads `!{!"VP", kind, total, value, count, ...}`. LLVM's own reader skips targets marked as promoted.
InstructionProfile readValueProfile(const llvm::MDNode& node) {
    const std::vector<std::uint64_t> numbers = numbersIn(node);
    InstructionProfile profile;
    if (numbers.size() < 2 || numbers[0] >= valueKindCount)
        return profile;
    profile.valueKind = static_cast<ValueKind>(numbers[0]);
    profile.total = numbers[1];
    for (std::size_t index = 2; index + 1 < numbers.size(); index += 2)
        profile.values.push_back({numbers[index], numbers[index + 1]});
    return profile;
}

/// By value, or by the number of the successor.
void addCounts(Counts& counts, const InstructionProfile& profile) {
    for (const auto& [successor, weight] : llvm::enumerate(profile.weights))
        add(counts[successor], weight);
    for (const ValueCount& entry : profile.values)
        add(counts[entry.value], entry.count);
}

InstructionProfile sumOfValues(llvm::ArrayRef<InstructionProfile> profiles) {
    InstructionProfile sum;
    Counts counts;
    for (const InstructionProfile& profile : profiles) {
        if (!profile.valueKind)
            continue;
        if (sum.valueKind && sum.valueKind != profile.valueKind)
            return {};
        sum.valueKind = profile.valueKind;
        add(sum.total, profile.total);
        addCounts(counts, profile);
    }
    for (const auto& [value, count] : counts)
        sum.values.push_back({value, count});
    std::ranges::stable_sort(sum.values, std::greater(), &ValueCount::count);
    return sum;
}

InstructionProfile sumOfWeights(llvm::ArrayRef<InstructionProfile> profiles) {
    Counts counts;
    for (const InstructionProfile& profile : profiles)
        addCounts(counts, profile);
    InstructionProfile sum;
    llvm::append_range(sum.weights, llvm::make_second_range(counts));
    sum.isExpected = std::ranges::all_of(profiles, &InstructionProfile::isExpected);
    return sum;
}

} // namespace

InstructionProfile readProfile(const llvm::Instruction& instruction) {
    const llvm::MDNode* node = instruction.getMetadata(llvm::LLVMContext::MD_prof);
    if (llvm::isValueProfileMD(node))
        return readValueProfile(*node);
    // `isBranchWeightMD` would miss a call's lone weight.
    if (!node || !node->getOperand(0).equalsStr(llvm::MDProfLabels::BranchWeights))
        return {};
    return {.weights = numbersIn(*node), .isExpected = llvm::hasBranchWeightOrigin(node)};
}

void writeProfile(llvm::Instruction& instruction, const InstructionProfile& profile) {
    instruction.setMetadata(llvm::LLVMContext::MD_prof, nullptr);
    if (profile.valueKind) {
        std::vector<InstrProfValueData> values;
        for (const ValueCount& entry : profile.values)
            values.push_back({entry.value, entry.count});
        llvm::annotateValueSite(*instruction.getModule(), instruction, values, profile.total,
                                static_cast<llvm::InstrProfValueKind>(*profile.valueKind), values.size());
    } else if (profile.weights.size() == 1) {
        // A call's count has nothing to stay in proportion to, so it is capped rather than scaled.
        const std::uint32_t count = std::min<std::uint64_t>(profile.weights.front(), UINT32_MAX);
        llvm::setBranchWeights(instruction, count, profile.isExpected);
    } else if (!profile.weights.empty()) {
        llvm::setFittedBranchWeights(instruction, profile.weights, profile.isExpected);
    }
}

InstructionProfile inAbsoluteCounts(InstructionProfile profile, std::uint64_t blockCount) {
    // A lone weight is a call's count, which is absolute already.
    if (profile.weights.size() < 2)
        return profile;
    __uint128_t total = 0;
    for (const std::uint64_t weight : profile.weights)
        total += weight;
    if (total != 0)
        for (std::uint64_t& weight : profile.weights)
            weight = (static_cast<__uint128_t>(weight) * blockCount + total / 2) / total;
    return profile;
}

InstructionProfile sumOf(llvm::ArrayRef<InstructionProfile> profiles) {
    // An instruction has room for one of the two, and LLVM's loaders let values win too.
    const bool hasValues =
        llvm::any_of(profiles, [](const InstructionProfile& profile) { return profile.valueKind; });
    return hasValues ? sumOfValues(profiles) : sumOfWeights(profiles);
}

double distance(const InstructionProfile& left, const InstructionProfile& right) {
    const std::uint64_t leftTotal = executionsOf(left);
    const std::uint64_t rightTotal = executionsOf(right);
    if (leftTotal == 0 || rightTotal == 0 || left.valueKind != right.valueKind)
        return 0;
    Counts leftCounts;
    Counts rightCounts;
    addCounts(leftCounts, left);
    addCounts(rightCounts, right);
    // What one side has in excess. Taking the smaller gives unlisted values the benefit of the doubt.
    const auto excess = [](const Counts& own, std::uint64_t ownTotal, Counts other,
                           std::uint64_t otherTotal) {
        double sum = 0;
        for (const auto& [key, count] : own)
            sum += std::max(0.0, shareOf(count, ownTotal) - shareOf(other[key], otherTotal));
        return sum;
    };
    return std::min(excess(leftCounts, leftTotal, rightCounts, rightTotal),
                    excess(rightCounts, rightTotal, leftCounts, leftTotal));
}

std::uint64_t executionsOf(const InstructionProfile& profile) {
    std::uint64_t executions = profile.total;
    for (const std::uint64_t weight : profile.weights)
        add(executions, weight);
    return executions;
}

} // namespace pgolens
