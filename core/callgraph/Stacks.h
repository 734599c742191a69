#pragma once

#include "core/diagram/WeightScale.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace pgolens {

struct StackFrame {
    Name name;
    Guid guid = 0;
    /// None for a frame without a record.
    FunctionId function;
    /// Its place in the stack as that was recorded, from the outermost frame.
    std::uint32_t depth = 0;
    bool isInlined = false;
};

/// The states that a stack's weight can have. Without code it is `Unknown`.
inline constexpr std::array stackStates = {State::Matched, State::Recovered, State::Suspect,
                                           State::Stale,   State::Orphan,    State::Unknown};

/// Some weight, with the calls that the profile records above it.
struct WeighedStack {
    /// Outermost first; never empty. Instrumentation has only one, and samples may lack the outer ones.
    std::vector<StackFrame> frames;
    /// The index of the frame whose function has the weight as its own.
    std::uint32_t holder = 0;
    Weights weights;
    /// MemProf only.
    AllocationId context;
};

using StackVisitor = llvm::function_ref<void(const WeighedStack&)>;

/// Visits each unit of the match's weight once. In the profile's own metric, what a function holds in all
/// stacks is its `weights`.
void forEachStack(const Match& match, HeapMetric metric, StackVisitor visit);

/// Takes `amount` out of `pool`, or all that there is, in the proportions of its states.
Weights takeFrom(Weights& pool, std::uint64_t amount);

} // namespace pgolens
