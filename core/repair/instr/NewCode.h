#pragma once

#include "core/match/Match.h"
#include "core/repair/instr/RecordMaker.h"

namespace pgolens {

/// Estimates records for functions that the trained code did not have, from how often today's code calls
/// them. Such a function often holds old code that was inlined before, and is as hot as that was.
class NewCode {
public:
    NewCode(const InstrProfile& profile, const RecordMaker& maker, llvm::ArrayRef<FunctionRef> functions);

    /// Notes the calls of a function whose counts are known.
    void addCaller(const Function& caller, llvm::ArrayRef<std::uint64_t> blockCounts);
    /// The records of those that are called, or that have a namesake with counts.
    std::vector<InstrRecord> estimate();

private:
    std::vector<FunctionRef> callersFirst() const;

    const InstrProfile& profile_;
    const RecordMaker& maker_;
    std::vector<FunctionRef> functions_;
    llvm::DenseMap<Name, llvm::SmallVector<std::size_t, 1>> bySymbol_;
    llvm::DenseMap<Name, std::uint64_t> calls_;
    llvm::DenseMap<Name, std::uint64_t> entriesByKey_;
};

} // namespace pgolens
