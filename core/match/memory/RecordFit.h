#pragma once

#include "core/match/Match.h"

#include <map>

namespace pgolens {

/// A frame without its inline flag, which matching ignores.
inline MemFrame placeOf(MemFrame frame) {
    frame.isInlined = false;
    return frame;
}

/// A frame of the code as MemProf knows it.
MemFrame memFrameOf(const Function& function, const Location& frame);

/// From places in the profile to places in the code. A place without an entry stays.
using UndriftMap = std::map<MemFrame, MemFrame>;

/// What the loader attaches to one call.
struct CallFit {
    SiteId site;

    /// For an allocation: the indices of the record's entries that it takes, one for each context.
    std::vector<std::size_t> allocations;
    AllocationHint hint = AllocationHint::None;
    /// For any other call: the indices of the record's call sites that it takes.
    std::vector<std::size_t> callSites;
    /// The frame, as recorded, at which it enters them.
    MemFrame entry;
    /// For an indirect call: the callees that those name.
    std::vector<Guid> callees;
};

/// The calls of `code` that take something from `record`, in their order.
std::vector<CallFit> fitRecord(const MemRecord& record, FunctionRef code, const UndriftMap& undrift,
                               const MatchOptions& options);

} // namespace pgolens
