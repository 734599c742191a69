#pragma once

#include "core/support/Name.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/LLVMContext.h>

#include <set>

namespace pgolens {

/// For each function, those whose code was inlined into it, directly or with another's.
using InlinedFunctions = llvm::DenseMap<Name, std::set<Name>>;

/// What the inliners in `runPasses` do, by their own remarks.
InlinedFunctions logInlining(llvm::LLVMContext& context, llvm::function_ref<void()> runPasses);

} // namespace pgolens
