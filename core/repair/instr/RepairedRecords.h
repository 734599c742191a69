#pragma once

#include "core/repair/instr/RecordMoves.h"

#include <llvm/ADT/DenseMap.h>

#include <deque>
#include <map>
#include <set>
#include <vector>

namespace pgolens {

/// A step, with the record that it is about.
struct RecordStep : PlannedMove<RecordMove> {
    const Loss* loss = nullptr;
};

/// The records that one set of steps writes in place of those of the profile, and beside them.
class RepairedRecords {
public:
    struct Written {
        FunctionRef code;
        /// Null if the record is left out.
        const MadeRecord* made = nullptr;
    };

    /// `topUp` may be null.
    RepairedRecords(const RecordMoves& moves, llvm::ArrayRef<RecordStep> steps, const TopUp* topUp,
                    const Job& job);
    RepairedRecords(const RepairedRecords&) = delete;

    /// By the function of the match whose record they replace. All others pass through.
    const std::map<FunctionId, Written>& replacements() const { return replacements_; }
    /// Whether a replaced record stays too, for a unit that was not given and may still need it.
    bool keepsOriginal(FunctionId id) const { return kept_.contains(id); }
    /// For today's functions that had none.
    const std::vector<Written>& additions() const { return additions_; }

private:
    class Maker;

    std::map<FunctionId, Written> replacements_;
    std::set<FunctionId> kept_;
    std::vector<Written> additions_;
    std::deque<MadeRecord> storage_;
};

} // namespace pgolens
