#pragma once

#include "core/repair/instr/RecordMaker.h"

#include <llvm/ADT/DenseMap.h>

#include <optional>

namespace pgolens {

/// How much more often today's code calls each function than the trained code did. A function that was
/// extracted, or that is no longer inlined, has no entry count of its own to go by, but its callers have
/// counts.
class EntryBalance {
public:
    /// Adds the calls that one of today's functions makes with these counts; with a `sign` of -1, takes them
    /// away.
    void addCalls(const Program& program, FunctionRef caller, const EstimatedFlow& flow, int sign = 1);
    /// Takes away calls that the trained code made of today's function with this key.
    void removeCalls(Name key, std::uint64_t calls) { changes_[key].measured -= static_cast<double>(calls); }

    /// For a function without a trained version. `inherited` is how often the trained code in it needs it
    /// entered.
    std::optional<Entries> entriesOfNew(const FunctionHead& function, std::uint64_t inherited) const;
    /// False where `raisedEntries` is sure to give none.
    bool hasMoreCalls(const FunctionHead& function) const {
        return changes_.lookup(function.key).measured > 0;
    }
    /// For a function with one; none if its own count stands. Only measured calls overrule that.
    /// `blockCounts` are those of its `trained` entries.
    std::optional<Entries> raisedEntries(const FunctionHead& function, std::uint64_t trained,
                                         llvm::ArrayRef<std::uint64_t> blockCounts) const;

private:
    struct Change {
        double measured = 0;
        double estimated = 0;
    };
    /// By `Function::key`.
    llvm::DenseMap<Name, Change> changes_;
};

} // namespace pgolens
