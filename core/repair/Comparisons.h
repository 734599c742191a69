#pragma once

#include "core/correspond/CallRouting.h"
#include "core/correspond/Revisions.h"
#include "core/repair/Recovery.h"

namespace pgolens {

/// One version of a function with its counts by `BlockId`, which may be empty.
struct CountedCode {
    FunctionRef code;
    llvm::ArrayRef<std::uint64_t> blockCounts;
};

/// Blocks, each followed by its sites. Either side may have no code; `pairing` is then null.
Comparison compareCode(const CountedCode& before, const CountedCode& after, const CodePairing* pairing);

/// The calls of two outlines, for want of code on the old side. Either may be null.
Comparison compareCalls(const Outline* before, const Outline* after, const Revisions& revisions,
                        const Pins& pins);

/// "12 of 14 blocks paired"
std::string describePairing(const CodePairing& pairing);

/// "now NAME: ", to go before the evidence for a pair; empty where the two names read the same.
std::string describeNewName(Name before, Name after);

/// Both reasons, or the one that is not empty.
std::string joinEvidence(const std::string& first, const std::string& second);

} // namespace pgolens
