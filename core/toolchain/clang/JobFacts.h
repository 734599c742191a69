#pragma once

#include "core/program/BuildFacts.h"
#include "core/support/Problem.h"
#include "core/toolchain/clang/FrontEndJob.h"

namespace pgolens {

/// All that the job's flags tell, which leaves out the macros and the link.
Expected<BuildFacts> buildFactsOf(const FrontEndJob& job);

/// That of `-fprofile-remapping-file`, absolute; empty if there is none.
std::string remappingFileOf(const FrontEndJob& job);

} // namespace pgolens
