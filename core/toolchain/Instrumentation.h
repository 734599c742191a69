#pragma once

#include "core/program/Function.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include <map>
#include <optional>
#include <tuple>

namespace pgolens {

/// What a compiler's instrumentation did to one function.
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

    // The front end has these in place of `counters`; `Function` says what they mean.
    std::uint32_t frontEndCounters = 0;
    std::vector<std::tuple<std::uint32_t, const llvm::BasicBlock*, const llvm::Instruction*>> increments;
    std::vector<std::pair<Place, const llvm::BasicBlock*>> cleanupExits;
};

using Instrumentations = llvm::DenseMap<const llvm::Function*, Instrumentation>;

std::vector<llvm::InstrProfInstBase*> profilingCallsIn(llvm::Function& function);
/// The select whose true side a call of `instrprof.increment.step` counts; null if there is none.
const llvm::SelectInst* selectAfter(const llvm::InstrProfInstBase& call);
/// With the cast that was put before it to make an operand 64 bits wide.
void eraseProfilingCall(llvm::InstrProfInstBase& call);

/// Turns a module from just after the instrumentation pass into the one from before it, and returns what the
/// pass did. Blocks must have their names, which tell the edges that it split.
Instrumentations removeInstrumentation(llvm::Module& module);

/// The edges that the counters stand for. `facts` has the function's blocks and edges.
CounterPlan planOf(const Instrumentation& instrumentation, const llvm::Function& function,
                   const Function& facts);

} // namespace pgolens
