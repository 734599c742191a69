#pragma once

#include "core/program/Unit.h"
#include "core/toolchain/clang/Driver.h"

namespace pgolens {

/// A unit's compilation in a build with the profile of one stage.
struct StageJob {
    /// As the build has it.
    FrontEndJob own;
    /// With the stage's profile flags in place of the build's.
    FrontEndJob job;
    /// The LLVM option that makes the compiler print its IR at the stage.
    std::string printOption;
    /// The LLVM options that stand for the defaults of an older release.
    Words olderDefaults;
};

/// `plan` is the driver's, for the unit's command as it stands.
Expected<StageJob> stageJobOf(const ClangDriver& driver, const DriverPlan& plan, const UnitSource& source,
                              Stage stage);
/// The same for the optimised build that uses `profile`, whose last layer is loaded at `stage`.
Expected<StageJob> optimizedJobOf(const ClangDriver& driver, const DriverPlan& plan, const UnitSource& source,
                                  Stage stage, const std::string& profile);

/// A build with probes has to do without unique names where the source names a local function's symbol, as an
/// alias does. For a job that failed, this takes them out unless the build has them, and says whether it did.
bool dropAddedUniqueNames(StageJob& staged);

/// The files in the dependency file that a job wrote, absolute, without those in its own folder `scratch`.
std::vector<std::string> includedFiles(const std::string& dependencyFile, llvm::StringRef scratch);

} // namespace pgolens
