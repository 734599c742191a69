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

} // namespace pgolens
