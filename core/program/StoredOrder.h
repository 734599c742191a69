#pragma once

#include "core/program/Definition.h"
#include "core/support/Job.h"

namespace pgolens {

/// As `Job::forEach`, for steps that read a function's body; `codeOf` may give null. A file compresses
/// neighbours together, so in any other order each step would decompress a dozen bodies to get one.
void forEachAsStored(const Job& job, std::size_t count,
                     llvm::function_ref<const Definition*(std::size_t)> codeOf,
                     llvm::function_ref<void(std::size_t)> body);

} // namespace pgolens
