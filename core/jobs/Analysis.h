#pragma once

#include "core/diagnose/Diagnosis.h"
#include "core/project/Inputs.h"
#include "core/repair/Recovery.h"

namespace pgolens {

/// All that pgolens knows about one layer of one profile. Copies are cheap, and share their content.
struct Analysis {
    /// Null without one.
    std::shared_ptr<const Program> baseline;
    /// Null where nothing could be matched: without code, or for a kind that can only be browsed.
    std::shared_ptr<const Recoverer> recoverer;
    std::shared_ptr<const Recovery> recovery;
    /// Other flags under which the profile fits the code better, if a trial found any.
    std::optional<PipelineFit> pipeline;
    std::vector<Diagnosis> diagnoses;
    /// One sentence on the profile's health, and on what to do about it.
    std::string health;

    const Match& match() const { return *recovery->match; }
};

/// Loads and matches everything: one analysis for each layer of each profile, or for the chosen kind alone.
Expected<std::vector<Analysis>> analyze(const Inputs& inputs, const Decisions& decisions, Job& job);

/// The analysis of a profile that is already loaded. `program` and `baseline` may be null.
Expected<Analysis> analyze(std::shared_ptr<const Profile> profile, ProfileKind kind,
                           std::shared_ptr<const Program> program, std::shared_ptr<const Program> baseline,
                           const MatchOptions& matchOptions, const Decisions& decisions,
                           const RecoveryOptions& recoveryOptions, Job& job);

/// The same inputs under other decisions.
Analysis withDecisions(const Analysis& analysis, const Decisions& decisions, const RecoveryOptions& options);

/// One profile file with each analysed layer repaired. All `analyses` must be of that file.
/// It is an error if none of them can be repaired.
Expected<Profile> repairLayers(llvm::ArrayRef<Analysis> analyses, const Decisions& decisions,
                               const RecoveryOptions& options);

} // namespace pgolens
