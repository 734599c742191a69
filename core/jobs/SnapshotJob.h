#pragma once

#include "core/load/CodeLoader.h"
#include "core/load/ProfileOptions.h"

namespace pgolens {

struct SnapshotRequest {
    std::string output;
    /// Profiles of this code. The snapshot gets the stages that they need, and is a baseline for no other.
    std::vector<std::string> profiles;
    /// Its `kind` leaves out what only other kinds of profile need.
    ProfileOptions profileOptions;
    CodeOptions codeOptions;
};

/// The stages to save, whatever the profiles need.
Expected<std::set<Stage>> plainStages(const CodeList& code, const SnapshotRequest& request);

/// Saves the facts of `code`, unless a unit fails or a profile does not fit it. Returns warnings.
Expected<std::vector<std::string>> takeSnapshot(CodeList code, const SnapshotRequest& request, Job& job);

} // namespace pgolens
