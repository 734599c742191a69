#pragma once

#include "core/infer/Flow.h"

#include <cstdint>
#include <vector>

namespace pgolens {

/// How firmly a count is held when counts disagree. Each outweighs a long path of those before it.
enum class Firmness : std::uint8_t { Free, Guessed, Borrowed, Measured, Entry, Pinned };

struct WantedCount {
    double count = 0;
    Firmness firmness = Firmness::Free;
};

/// Counts that need not agree with each other, by `BlockId` and by `EdgeId`.
struct WantedFlow {
    explicit WantedFlow(const Function& function)
        : blocks(function.blocks.size()), edges(function.edges.size()) {}

    std::vector<WantedCount> blocks;
    std::vector<WantedCount> edges;
    /// By `BlockId`: how much more often it is left than entered, as after `setjmp`. It may be empty.
    std::vector<double> surplus;
};

struct FractionalFlow {
    std::vector<double> blocks;
    std::vector<double> edges;
};

/// The conserved flow that is closest to the wanted one. What has to be added takes the likeliest way.
FractionalFlow balance(const Function& function, const WantedFlow& wanted);
/// The same in whole numbers.
Flow balanceToCounts(const Function& function, const WantedFlow& wanted);

} // namespace pgolens
