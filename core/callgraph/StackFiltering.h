#pragma once

#include "core/callgraph/CallGraph.h"
#include "core/callgraph/FrameFilter.h"

namespace pgolens {

/// What a filter leaves of a heap profile's stacks.
std::vector<WeighedStack> filterWholeStacks(const Match& match, HeapMetric metric, const FrameFilter& filter);

/// The same where stacks lack their outer frames. What lies above each is estimated from `calls`, which are
/// left as those of the result. Weight that moves out of its stack becomes a stack of one frame.
std::vector<WeighedStack> filterByEstimates(CountedCalls& calls, const FrameFilter& filter);

} // namespace pgolens
