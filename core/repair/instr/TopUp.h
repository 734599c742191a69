#pragma once

#include "core/match/Match.h"
#include "core/match/instr/FlowCounts.h"
#include "core/support/Memo.h"

#include <memory>
#include <optional>

namespace pgolens {

/// A short instrumented run of today's code, which tells what the old profile cannot.
class TopUp {
public:
    struct Run {
        InstrRecord record;
        FlowCounts counts;
    };

    /// `match` is that of the old profile.
    TopUp(std::shared_ptr<const Profile> profile, const Match& match);

    /// Null unless the run entered the function as it is today.
    const Run* find(const Function& function) const;
    /// What brings its counts to the scale of the old profile.
    double scale() const { return scale_; }

private:
    std::shared_ptr<const Profile> profile_;
    const InstrRecords& records_;
    double scale_ = 1;
    Memo<const Function*, std::optional<Run>> runs_;
};

} // namespace pgolens
