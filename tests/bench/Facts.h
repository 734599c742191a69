#pragma once

#include "Outline.h"
#include "core/program/Program.h"

namespace pgolens::bench {

/// The facts of one revision at the instrumentation stage, made without any IR. They fit `countersOf`.
std::shared_ptr<const Program> factsOf(const SyntheticProgram& program, Revision revision);

} // namespace pgolens::bench
