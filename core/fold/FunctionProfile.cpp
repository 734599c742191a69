#include "core/fold/FunctionProfile.h"

#include "core/fold/InstructionProfiles.h"
#include "core/fold/Twins.h"

#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ProfileSummaryInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

namespace pgolens {
namespace {

using llvm::Attribute;

/// LLVM reads one more than this as "unknown".
constexpr std::uint64_t maxEntryCount = UINT64_MAX - 1;

/// The counts of the whole function; `sites` stays empty.
FunctionProfile sumOfCounts(llvm::ArrayRef<FunctionProfile> twins) {
    FunctionProfile sum{.isSynthetic = true};
    for (const FunctionProfile& twin : twins) {
        sum.imports.insert_range(twin.imports);
        if (!twin.entryCount)
            continue;
        sum.entryCount =
            std::min(llvm::SaturatingAdd(sum.entryCount.value_or(0), *twin.entryCount), maxEntryCount);
        sum.isSynthetic &= twin.isSynthetic;
        sum.blockCounts.resize(twin.blockCounts.size());
        for (auto [total, count] : llvm::zip_equal(sum.blockCounts, twin.blockCounts))
            total = llvm::SaturatingAdd(total, count);
    }
    return sum;
}

Temperature temperatureOf(const FunctionProfile& sum, llvm::ArrayRef<FunctionProfile> twins,
                          const llvm::ProfileSummaryInfo& summary) {
    const auto wasHinted = [](const FunctionProfile& twin) { return twin.fromLoader.inlineHint; };
    if (!sum.entryCount || !summary.hasInstrumentationProfile()) {
        // Without the loader's thresholds, only its verdicts can be combined.
        const auto wasCold = [](const FunctionProfile& twin) { return twin.fromLoader.cold; };
        return {llvm::all_of(twins, wasCold), llvm::any_of(twins, wasHinted)};
    }
    const bool isHot = summary.isHotCount(*sum.entryCount);
    return {!isHot && summary.isColdCount(sum.maxBlockCount()), isHot || llvm::all_of(twins, wasHinted)};
}

} // namespace

Temperature Temperature::of(const llvm::Function& function) {
    return {function.hasFnAttribute(Attribute::Cold), function.hasFnAttribute(Attribute::InlineHint)};
}

void Temperature::addTo(llvm::Function& function) const {
    if (cold && !function.hasFnAttribute(Attribute::Hot))
        function.addFnAttr(Attribute::Cold);
    if (inlineHint)
        function.addFnAttr(Attribute::InlineHint);
}

void Temperature::removeFrom(llvm::Function& function) const {
    if (cold)
        function.removeFnAttr(Attribute::Cold);
    if (inlineHint)
        function.removeFnAttr(Attribute::InlineHint);
}

FunctionProfile FunctionProfile::of(llvm::Function& function, const llvm::TargetLibraryInfo& library) {
    FunctionProfile profile{.imports = function.getImportGUIDs()};
    if (const auto count = function.getEntryCount(/*AllowSynthetic=*/true)) {
        profile.entryCount = count->getCount();
        profile.isSynthetic = count->isSynthetic();
    }
    llvm::DominatorTree dominators(function);
    const llvm::LoopInfo loops(dominators);
    const llvm::BranchProbabilityInfo probabilities(function, loops, &library, &dominators);
    const llvm::BlockFrequencyInfo frequencies(function, probabilities, loops);

    std::uint64_t blockCount = 0;
    for (const auto& [place, instruction] : llvm::enumerate(instructionsInOrder(function))) {
        const llvm::BasicBlock* block = instruction->getParent();
        if (instruction == &block->front()) {
            blockCount = frequencies.getBlockProfileCount(block, /*AllowSynthetic=*/true)
                             .value_or(profile.entryCount.value_or(1));
            if (profile.entryCount)
                profile.blockCounts.push_back(blockCount);
        }
        if (const InstructionProfile given = readProfile(*instruction); !given.empty())
            profile.sites[place] = {given, inAbsoluteCounts(given, blockCount)};
    }
    return profile;
}

const FunctionProfile::Site& FunctionProfile::at(std::size_t place) const {
    static const Site none;
    const auto found = sites.find(place);
    return found == sites.end() ? none : found->second;
}

std::uint64_t FunctionProfile::maxBlockCount() const {
    return blockCounts.empty() ? 0 : std::ranges::max(blockCounts);
}

void writeSum(llvm::Function& body, llvm::ArrayRef<FunctionProfile> twins,
              const llvm::ProfileSummaryInfo& summary) {
    std::vector<InstructionProfile> parts(twins.size());
    for (const auto& [place, instruction] : llvm::enumerate(instructionsInOrder(body))) {
        for (auto [part, twin] : llvm::zip_equal(parts, twins))
            part = twin.at(place).absolute;
        writeProfile(*instruction, sumOf(parts));
    }
    const FunctionProfile sum = sumOfCounts(twins);
    if (sum.entryCount)
        body.setEntryCount(*sum.entryCount,
                           sum.isSynthetic ? llvm::Function::PCT_Synthetic : llvm::Function::PCT_Real,
                           &sum.imports);
    temperatureOf(sum, twins, summary).addTo(body);
}

HiddenProfile::HiddenProfile(llvm::Function& function) {
    for (llvm::Instruction* instruction : instructionsInOrder(function)) {
        if (llvm::MDNode* node = instruction->getMetadata(llvm::LLVMContext::MD_prof)) {
            metadata_.emplace_back(instruction, node);
            instruction->setMetadata(llvm::LLVMContext::MD_prof, nullptr);
        }
        if (auto* probe = llvm::dyn_cast<llvm::PseudoProbeInst>(instruction)) {
            for (llvm::Use& argument : probe->args()) {
                probeArguments_.emplace_back(&argument, argument.get());
                argument.set(llvm::Constant::getNullValue(argument->getType()));
            }
        }
    }
}

void HiddenProfile::restore() const {
    for (const auto& [instruction, node] : metadata_)
        instruction->setMetadata(llvm::LLVMContext::MD_prof, node);
    for (const auto& [argument, value] : probeArguments_)
        argument->set(value);
}

} // namespace pgolens
