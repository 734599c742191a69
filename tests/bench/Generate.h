#pragma once

#include "Outline.h"
#include "core/profile/InstrProfile.h"
#include "core/support/Problem.h"

namespace pgolens::bench {

/// As an indexed profile.
Error saveRecords(std::vector<InstrRecord> records, const std::string& path);

/// "0.profdata" and "1.profdata": two runs of the program.
Error generateProfiles(const SyntheticProgram& program, const std::string& folder);
/// "old.pgosnap", "new.pgosnap" and "old.profdata".
Error generateRevisions(const SyntheticProgram& program, const std::string& folder);
/// The same files for a line-based sample profile.
Error generateSampledRevisions(const SyntheticProgram& program, const std::string& folder);
/// "ir/unitN.ll", a "profile.profdata" that fits them, and "edited.ll", a later revision of unit 0.
Error generateIr(const SyntheticProgram& program, const std::string& folder);

} // namespace pgolens::bench
