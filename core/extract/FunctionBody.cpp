#include "core/extract/FunctionBody.h"

#include "core/extract/DecidedBranches.h"
#include "core/extract/Fingerprint.h"
#include "core/extract/LocationTable.h"
#include "core/program/Limits.h"
#include "core/support/Format.h"
#include "core/toolchain/LlvmOptions.h"

#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/IR/ProfDataUtils.h>

namespace pgolens {
namespace {

Terminator kindOf(const llvm::Instruction& terminator) {
    switch (terminator.getOpcode()) {
    case llvm::Instruction::Br:
        return terminator.getNumSuccessors() == 1 ? Terminator::Jump : Terminator::Branch;
    case llvm::Instruction::Switch:
        return Terminator::Switch;
    case llvm::Instruction::Invoke:
        return Terminator::Invoke;
    case llvm::Instruction::IndirectBr:
        return Terminator::IndirectBranch;
    case llvm::Instruction::Ret:
        return Terminator::Return;
    case llvm::Instruction::Unreachable:
        return Terminator::Unreachable;
    default:
        return Terminator::Other;
    }
}

/// The weights that `__builtin_expect` or `[[likely]]` gave to `count` outcomes; empty without them.
llvm::SmallVector<std::uint32_t> expectedWeightsOf(const llvm::Instruction& instruction, std::size_t count) {
    llvm::SmallVector<std::uint32_t> weights;
    if (!llvm::hasBranchWeightOrigin(instruction) || !llvm::extractBranchWeights(instruction, weights) ||
        weights.size() != count)
        weights.clear();
    return weights;
}

/// The terminator itself if its condition is no instruction.
const llvm::Instruction* conditionOf(const llvm::Instruction& terminator) {
    const auto* condition = llvm::isa<llvm::BranchInst, llvm::SwitchInst>(terminator)
                                ? llvm::dyn_cast<llvm::Instruction>(terminator.getOperand(0))
                                : nullptr;
    return condition ? condition : &terminator;
}

template <typename Row>
std::uint32_t endOf(const std::vector<Row>& rows) {
    return static_cast<std::uint32_t>(rows.size());
}

class BodyReader {
public:
    BodyReader(Replay& replay, llvm::Function& function, const SiteFinder& siteFinder, SourceFiles& sources,
               Function& facts)
        : function_(function), facts_(facts), siteFinder_(siteFinder),
          library_(replay.functionAnalyses().getResult<llvm::TargetLibraryAnalysis>(function)),
          locations_(facts, function.getSubprogram(), replay.header().directory,
                     replay.stage() == Stage::Probes, &sources),
          instrumentation_(replay.instrumentationOf(function)), countsSelects_(llvmFlag("pgo-instr-select")) {
        // Most functions have one block, which needs no estimates.
        if (function.size() > 1) {
            probabilities_ = &replay.functionAnalyses().getResult<llvm::BranchProbabilityAnalysis>(function);
            frequencies_ = &replay.functionAnalyses().getResult<llvm::BlockFrequencyAnalysis>(function);
        }
    }

    /// False if an inline stack is too deep.
    bool read() {
        ids_.resize(function_.getMaxBlockNumber());
        for (const auto [index, block] : llvm::enumerate(function_))
            ids_[block.getNumber()] = BlockId(index);
        facts_.edges.push_back({BlockId(), BlockId(0)});
        decidedSlots_ = findDecidedSlots(function_);
        for (llvm::BasicBlock& block : function_)
            addBlock(block);
        return !locations_.isTooDeep();
    }

private:
    void addBlock(llvm::BasicBlock& source) {
        Block block;
        block.instructions.begin = endOf(facts_.instructions);
        block.sites.begin = endOf(facts_.sites);
        block.edges.begin = endOf(facts_.edges);
        for (llvm::Instruction& instruction : source)
            addInstruction(instruction, ids_[source.getNumber()]);
        block.hasExpectation = addEdges(source);
        if (block.hasExpectation)
            block.condition = locations_.idOf(conditionOf(*source.getTerminator())->getDebugLoc());
        block.instructions.end = endOf(facts_.instructions);
        block.sites.end = endOf(facts_.sites);
        block.edges.end = endOf(facts_.edges);
        block.terminator = kindOf(*source.getTerminator());
        block.isLandingPad = source.isEHPad();
        block.frequency = frequencies_ ? shareOf(frequencies_->getBlockFreq(&source).getFrequency(),
                                                 frequencies_->getEntryFreq().getFrequency())
                                       : 1;
        facts_.blocks.push_back(block);
    }

    void addInstruction(llvm::Instruction& instruction, BlockId block) {
        if (instruction.isLifetimeStartOrEnd())
            return;
        const LocationId location = locations_.idOf(instruction.getDebugLoc());
        if (llvm::isa<llvm::PseudoProbeInst>(instruction)) {
            const llvm::PseudoProbe probe = *llvm::extractProbe(instruction);
            facts_.probes.push_back({probe.Id, block, location, probe.Factor});
            return;
        }
        const std::uint32_t index = endOf(facts_.instructions);
        const std::uint32_t shape = shapeOf(instruction);
        facts_.instructions.push_back(
            {shape, detailOf(instruction, shape), location,
             !llvm::isa<llvm::BranchInst, llvm::PHINode, llvm::IntrinsicInst>(instruction)});
        if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
            siteFinder_.add(*call, library_, {.block = block, .instruction = index, .location = location},
                            facts_.sites);
        const auto* select = llvm::dyn_cast<llvm::SelectInst>(&instruction);
        if (select && hasCounter(*select)) {
            facts_.selects.push_back({block, index});
            llvm::copy(expectedWeightsOf(*select, 2), facts_.selects.back().expectedWeights.begin());
        }
    }

    bool hasCounter(const llvm::SelectInst& select) const {
        return instrumentation_ ? instrumentation_->countedSelects.contains(&select)
                                : countsSelects_ && !select.getCondition()->getType()->isVectorTy();
    }

    /// Returns whether they have expected weights.
    bool addEdges(const llvm::BasicBlock& block) {
        const llvm::Instruction& terminator = *block.getTerminator();
        const BlockId from = ids_[block.getNumber()];
        const unsigned slots = terminator.getNumSuccessors();
        if (slots == 0)
            facts_.edges.push_back({from, BlockId()});
        const llvm::SmallVector<std::uint32_t> expected = expectedWeightsOf(terminator, slots);
        const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&terminator);
        for (unsigned slot = 0; slot < slots; ++slot) {
            Edge edge{from, ids_[terminator.getSuccessor(slot)->getNumber()]};
            edge.probability = shareOf(probabilities_->getEdgeProbability(&block, slot).getNumerator(),
                                       llvm::BranchProbability::getDenominator());
            edge.expectedWeight = expected.empty() ? 0 : expected[slot];
            if (choice && slot > 0)
                edge.caseValue =
                    (choice->case_begin() + (slot - 1))->getCaseValue()->getValue().getRawData()[0];
            if (const auto decided = decidedSlots_.find({&block, terminator.getSuccessor(slot)});
                decided != decidedSlots_.end())
                edge.decidedSlot = decided->second + 1;
            facts_.edges.push_back(edge);
        }
        return !expected.empty();
    }

    llvm::Function& function_;
    Function& facts_;
    const SiteFinder& siteFinder_;
    const llvm::TargetLibraryInfo& library_;
    DecidedSlots decidedSlots_;
    const llvm::BranchProbabilityInfo* probabilities_ = nullptr;
    const llvm::BlockFrequencyInfo* frequencies_ = nullptr;
    LocationTable locations_;
    const Instrumentation* instrumentation_;
    bool countsSelects_;
    /// By LLVM's block number.
    std::vector<BlockId> ids_;
};

} // namespace

Error describeBody(Replay& replay, llvm::Function& function, const SiteFinder& siteFinder,
                   SourceFiles& sources, Function& facts) {
    const auto beyond = [&](std::size_t limit, llvm::StringRef what) {
        return fileProblem(replay.header().source.path, "the function " + printable(function.getName()) +
                                                            " is beyond the limit of " + formatCount(limit) +
                                                            " " + what);
    };
    if (function.size() > limits::blocksOfFunction)
        return beyond(limits::blocksOfFunction, "blocks");
    replay.prepareBlocks(function);
    if (!BodyReader(replay, function, siteFinder, sources, facts).read())
        return beyond(limits::inlineDepth, "levels of inlining");
    return Error::success();
}

} // namespace pgolens
