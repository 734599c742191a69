#include "core/profile/MemProfile.h"

namespace pgolens {
namespace {

/// LLVM lists an allocation under each of its frames, up to the first that is not inlined.
std::size_t listingsOf(const Allocation& allocation, Guid function) {
    std::size_t listings = 0;
    for (const MemFrame& frame : allocation.stack) {
        listings += frame.function == function ? 1 : 0;
        if (!frame.isInlined)
            break;
    }
    return listings;
}

} // namespace

std::vector<const Allocation*> distinctAllocations(const MemRecord& record) {
    std::vector<const Allocation*> distinct;
    // Equal entries can also be two allocations, from addresses that have the same position.
    std::map<std::pair<MemStack, AllocationInfo>, std::size_t> seen;
    for (const Allocation& allocation : record.allocations)
        if (const std::size_t listings = listingsOf(allocation, record.function);
            listings < 2 || seen[{allocation.stack, allocation.info}]++ % listings == 0)
            distinct.push_back(&allocation);
    return distinct;
}

} // namespace pgolens
