#pragma once

#include "core/correspond/CallRouting.h"
#include "core/correspond/Correspondence.h"
#include "core/infer/FlowEstimate.h"
#include "core/repair/Recovery.h"

namespace pgolens {

/// One version of a function with its counts by `BlockId`, which may be empty.
struct CountedCode {
    FunctionRef code;
    llvm::ArrayRef<std::uint64_t> blockCounts;
    /// As in `EstimatedFlow`; empty where all is measured.
    std::vector<bool> estimatedBlocks;
    llvm::ArrayRef<Rule> rules;

    static CountedCode of(FunctionRef code, const EstimatedFlow& flow) {
        return {code, flow.counts.blocks, flow.estimatedBlocks, flow.rules};
    }
};

/// Blocks, each followed by its sites. Either side may have no code; `pairing` is then null.
Comparison compareCode(const CountedCode& before, const CountedCode& after, const CodePairing* pairing);

/// The calls of two functions, for want of code on the old side. Either may be null.
Comparison compareCalls(const SourceFunction* before, const SourceFunction* after,
                        const Correspondence& correspondence, const Pins& pins);

/// "12 of 14 blocks paired"
std::string describePairing(const CodePairing& pairing);

/// "now NAME: ", to go before the evidence for a pair; empty where the two names read the same.
std::string describeNewName(Name before, Name after);

} // namespace pgolens
