#pragma once

#include "core/diagnose/Diagnosis.h"
#include "core/load/ProfileLayers.h"

namespace pgolens {

struct CommitCode;

/// A baseline that was compiled from git, and how well that worked.
struct GitBaseline {
    /// Without the units that failed.
    std::shared_ptr<const Program> program;
    /// What did not fit the profile, and the likely causes; nothing if all did.
    std::optional<Diagnosis> misfit;
};

/// Holds the profile against `program`, which is the code of `revision`.
Expected<GitBaseline> checkGitBaseline(const CommitCode& revision,
                                       const std::shared_ptr<const Program>& program,
                                       const ProfileLayer& layer, const MatchOptions& options, Job& job);

/// Why a revision that was compiled with today's commands may differ from its own build, as a sentence; empty
/// if nothing hints at that.
std::string noteOnChangedBuild(const CommitCode& revision, const Job& job);

} // namespace pgolens
