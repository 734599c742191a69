#pragma once

#include "core/program/Function.h"

#include <llvm/IR/PassManager.h>

namespace pgolens {

/// Works out where instrumentation puts a function's counters. It gives what LLVM's `CFGMST` gives, but
/// weighs the edges once for all four plans, and in linear time where that takes quadratic time on a large
/// switch.
class CounterPlanner {
public:
    /// `facts` has the function's blocks and edges.
    CounterPlanner(llvm::Function& function, const Function& facts, llvm::FunctionAnalysisManager& analyses);

    CounterPlan plan(bool entryFirst, bool loopEntries) const;
    bool hasLoops() const;
    std::size_t criticalEdges() const;

private:
    struct Candidate {
        std::uint64_t weight = 1;
        bool isCritical = false;
        bool entersLoop = false;
        /// A critical edge to a landing pad cannot be split, so it joins the tree first.
        bool isPreferred = false;
        bool canHoldCounter = true;
        /// A coroutine's way out at a suspension, which must stay free for a tail call.
        bool isIgnored = false;
        /// The next edge between the same two blocks, and the first such edge.
        EdgeId nextParallel;
        EdgeId firstParallel;
    };

    void weigh(llvm::BasicBlock& block, Span edges, llvm::FunctionAnalysisManager& analyses);
    std::vector<std::uint64_t> weights(bool entryFirst, bool loopEntries) const;
    std::vector<bool> spanningTree(llvm::ArrayRef<std::uint32_t> order) const;

    const Function& facts_;
    /// One for each of the facts' edges that instrumentation considers; they come first.
    std::vector<Candidate> candidates_;
};

/// The hash by which an instrumentation profile knows the function's control flow. `coverageTerm` replaces
/// the number of edges, as under `-pgo-block-coverage`, which also counts no selects.
std::uint64_t cfgHash(const Function& facts, std::optional<std::uint64_t> coverageTerm = std::nullopt);

} // namespace pgolens
