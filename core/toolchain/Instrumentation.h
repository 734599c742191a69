#pragma once

#include "core/program/Function.h"

#include <llvm/IR/Module.h>

namespace pgolens {

/// What a compiler's instrumentation pass did to one function.
struct Instrumentation {
    /// A counter in a block, or on one of its critical edges.
    struct Place {
        const llvm::BasicBlock* block = nullptr;
        std::optional<unsigned> slot;
    };

    Name key;
    std::uint64_t hash = 0;
    /// By the counter's index.
    std::map<std::uint64_t, Place> counters;
    llvm::SmallPtrSet<const llvm::Instruction*, 4> countedSelects;
};

using Instrumentations = llvm::DenseMap<const llvm::Function*, Instrumentation>;

/// Turns a module from just after the instrumentation pass into the one from before it, and returns what the
/// pass did. Blocks must have their names, which tell the edges that it split.
Instrumentations removeInstrumentation(llvm::Module& module);

/// The edges that the counters stand for. `facts` has the function's blocks and edges.
CounterPlan planOf(const Instrumentation& instrumentation, const llvm::Function& function,
                   const Function& facts);

} // namespace pgolens
