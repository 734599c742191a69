#pragma once

#include "core/diagnose/Diagnosis.h"
#include "core/project/Inputs.h"

namespace pgolens {

/// Extracts a few of the units that an instrumentation profile does not fit under other -O levels and
/// inlining flags. None if it fits no better under any, or if the mismatches do not look like those of other
/// flags.
std::optional<PipelineFit> tryOtherPipelines(const Match& match, const Program* baseline,
                                             const CodeOptions& options, Job& job);

} // namespace pgolens
