#pragma once

#include "core/project/Inputs.h"
#include "tests/support/Sandbox.h"

namespace pgolens::test {

/// Trains a small C program whose counts can be read off its source, then edits one function and compiles it
/// again. The files are main.c, square.h, ir/main.bc and instr.profdata.
///
/// `main` calls `middle` 100 times, `edited` 20 times, `other` 100 times through a pointer, and `down` once,
/// which recurses 5 times. `middle` and `edited` call `leaf`, whose line 6 runs 25 times, with square.h
/// inlined.
Inputs countedProgram(const Sandbox& box);

/// Writes a sample profile of 1,000 samples: main 110, main > parse 300, main > parse > scan 400, work 150
/// and work > scan 40, where ">" is inlining. `main` calls `work` 10 times.
Inputs nestedSamples(const Sandbox& box);

} // namespace pgolens::test
