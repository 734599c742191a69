#pragma once

#include "core/correspond/CodePairing.h"

#include <vector>

namespace pgolens {

/// The origins of today's parts of one sort, in which each old part is used once.
template <typename IdType>
struct OriginTable {
    OriginTable(std::size_t oldCount, std::size_t newCount) : isUsed(oldCount), origins(newCount) {}

    /// Does nothing if either part is paired already.
    void pair(std::size_t old, std::size_t today, float confidence, Reason reason) {
        if (isUsed[old] || origins[today].id)
            return;
        isUsed[old] = true;
        origins[today] = {IdType(old), confidence, reason};
    }

    std::vector<bool> isUsed;
    std::vector<Origin<IdType>> origins;
};

} // namespace pgolens
