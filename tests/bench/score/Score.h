#pragma once

#include "score/Training.h"

#include <llvm/Support/raw_ostream.h>

namespace pgolens::bench {

struct ScoreSettings {
    std::string oldDatabase;
    std::string newDatabase;
    std::string workFolder;
    BuildOptions build;
    Workload workload;
    /// The arguments of a short run of the new revision, for `repair --top-up`.
    std::optional<Words> shortRun;
    /// Names of recipes; all if empty.
    Words kinds;
    /// How often samples are taken, and the microseconds between two.
    unsigned trainings = 3;
    unsigned period = 20;

    /// The program whose repair is scored; empty for none.
    std::string pgolens;
    /// If given, repair reads snapshots that this program saved, and not the compile databases.
    std::string snapshotsBy;
    /// Further profiles for the new revision.
    Words otherProfiles;
    /// Gives the disagreement with the fresh profile, and builds nothing with a profile.
    bool isQuick = false;
    /// How many functions and branches to name.
    std::size_t top = 10;
};

/// Prints, for each kind of profile, the share of a fresh profile's gain that the stale and the repaired one
/// keep. Throws if a step fails, or if the builds disagree on the program's answer.
void score(const ScoreSettings& settings, llvm::raw_ostream& out);

} // namespace pgolens::bench
