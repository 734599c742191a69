#pragma once

#include "core/history/ChangeCost.h"
#include "core/history/History.h"
#include "core/jobs/Analysis.h"

#include <functional>

namespace pgolens {

struct HistoryRequest {
    /// The last commit.
    std::string to = "HEAD";
    /// The layer to follow; by default the first of the first profile.
    std::optional<ProfileLayer> layer;
    /// Called whenever a commit has been added.
    std::function<void(const History&)> onProgress;
};

/// The commits that a baseline is known to be made of. Build steps may have saved its units at several.
std::set<std::string> commitsOf(const Program& baseline);

/// Holds a profile against each first-parent commit since the baseline's.
Expected<History> traceHistory(const Inputs& inputs, const Decisions& decisions,
                               const HistoryRequest& request, Job& job);

/// What each of `matches`, which are of today's code, has lost since that code forked from `revision`.
Expected<std::vector<ChangeCost>> costsSince(const std::string& revision,
                                             llvm::ArrayRef<const Match*> matches, const Inputs& inputs,
                                             const Decisions& decisions, Job& job);

} // namespace pgolens
