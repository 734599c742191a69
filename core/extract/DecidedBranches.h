#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Function.h>

#include <cstdint>
#include <utility>

namespace pgolens {

/// By the two ends of an edge: see `Edge::decidedSlot`. Edges that decide nothing are left out.
using DecidedSlots =
    llvm::DenseMap<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>, std::uint32_t>;

/// Finds the branches that test a constant which the way into their block has set, as when an inlined
/// function returns `false` or `None`.
DecidedSlots findDecidedSlots(llvm::Function& function);

} // namespace pgolens
