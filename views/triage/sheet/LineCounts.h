#pragma once

#include "core/heat/LineHeat.h"
#include "core/jobs/Analysis.h"

#include <mutex>

namespace pgolens {

/// The counts that the Source view has for the lines of one profile, in today's and in the trained code.
/// Safe to use from several threads, but not for the UI thread.
class LineCounts {
public:
    explicit LineCounts(const Analysis& analysis);
    /// Other decisions do not matter.
    bool isFor(const Analysis& analysis) const { return recoverer_ == analysis.recoverer; }

    /// Empty where the lines are not counted. `parts` are the trained side of the proposal's comparison.
    FileHeat trained(const Proposal& proposal, llvm::ArrayRef<Part> parts, Name file) const;
    /// Empty also for a proposal that is held back, since `match` has nothing of what it would give.
    static FileHeat today(const Match& match, const Proposal& proposal, Name file);

private:
    std::shared_ptr<const Recoverer> recoverer_;
    std::shared_ptr<const Match> given_;
    std::shared_ptr<const Program> baseline_;
    /// The samples, held against the baseline.
    mutable std::once_flag isMatched_;
    mutable Match trained_;
};

} // namespace pgolens
