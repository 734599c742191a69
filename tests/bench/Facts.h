#pragma once

#include "Outline.h"
#include "core/profile/SampleProfile.h"
#include "core/program/Program.h"

namespace pgolens::bench {

/// The facts of one revision, made without any IR. They fit `countersOf`, or at the stage of lines
/// `samplesOf`.
std::shared_ptr<const Program> factsOf(const SyntheticProgram& program, Revision revision, Stage stage);

/// The samples of each line of the old revision.
SampleProfile samplesOf(const SyntheticProgram& program);

} // namespace pgolens::bench
