#pragma once

#include "core/program/Function.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <vector>

namespace pgolens {

/// By `BlockId`: whether every way on from it ends in a call that does not return. An end for which `hasRun`
/// holds, such as a call of `exit` that training reached, does not count.
std::vector<bool> findDoomedBlocks(const Function& function, llvm::function_ref<bool(BlockId)> hasRun);

/// The edge by which a branch passes an error on, where the language itself says so, as with Rust's `?` on a
/// `Result`. None for any other block.
EdgeId errorPathOf(const Function& function, const Block& block);

} // namespace pgolens
