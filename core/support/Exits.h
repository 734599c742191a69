#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

namespace pgolens {

/// Runs the body of a `main`, and returns its exit status. A full standard output, a lack of memory and a
/// fatal error of LLVM end in a message and status 2. A signal that ends the program first stops its
/// children and removes its temporary files.
int runMain(const char* program, llvm::function_ref<int()> body);

} // namespace pgolens
