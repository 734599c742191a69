#include "core/match/memory/Undrift.h"

namespace pgolens {
namespace {

using CallsByCaller = std::unordered_map<Guid, CallList<MemFrame, Guid>>;

void sortCalls(CallsByCaller& callers) {
    for (auto& [caller, calls] : callers) {
        llvm::sort(calls);
        calls.erase(llvm::unique(calls), calls.end());
    }
}

} // namespace

Undrifter::Undrifter(const MemProfile& profile) {
    for (const MemRecord& record : profile.records)
        for (const Allocation& allocation : record.allocations) {
            Guid callee = 0;
            for (const MemFrame& frame : allocation.stack)
                recorded_[frame.function].emplace_back(placeOf(frame), std::exchange(callee, frame.function));
        }
    sortCalls(recorded_);
}

UndriftMap Undrifter::mapFor(const Unit& unit) const {
    CallsByCaller present;
    for (const Function& function : unit.functions)
        for (const Site& site : function.sites) {
            if (site.kind != SiteKind::Call || site.callee.empty())
                continue;
            Guid callee = site.isAllocation ? 0 : site.callee.guid();
            for (const Location* location : function.inlineStack(site.location)) {
                const MemFrame frame = memFrameOf(function, *location);
                const bool isRecorded = recorded_.contains(frame.function);
                if (isRecorded)
                    present[frame.function].emplace_back(frame, callee);
                // An inlined wrapper that the profile does not know counts as part of the allocator.
                if (isRecorded || callee != 0)
                    callee = frame.function;
            }
        }
    sortCalls(present);

    UndriftMap map;
    for (const auto& [caller, calls] : present)
        map.merge(alignCalls(recorded_.at(caller), calls, std::equal_to<Guid>()));
    std::erase_if(map, [](const auto& entry) { return entry.first == entry.second; });
    return map;
}

} // namespace pgolens
