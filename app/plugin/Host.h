#pragma once

#include "core/support/Problem.h"
#include "core/toolchain/Words.h"

// LLVM tells a plugin nothing of the program that has loaded it, so Linux is asked.
namespace pgolens {

/// With the content of its response files. Where clang's driver has started a process for the front end, it
/// is still the driver's.
Expected<Words> hostCommand();

/// Whether this process runs with -disable-llvm-passes, as the first step of -save-temps does.
bool hostRunsNoPasses();

bool hostIsLinker();

/// The name of the compiler cache or distributor that has started the compiler; empty if none has.
std::string cachingLauncher();

} // namespace pgolens
