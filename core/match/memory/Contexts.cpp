#include "core/match/memory/Contexts.h"

#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/HashBuilder.h>

#include <unordered_set>

namespace pgolens {
namespace {

AllocationMatch contextOf(std::uint64_t id, llvm::ArrayRef<const Allocation*> entries,
                          const MatchOptions& options) {
    const Allocation* kept = entries.front();
    for (const Allocation* entry : entries)
        if (outranks(entry->info, kept->info, options))
            kept = entry;
    AllocationMatch context = {.id = id, .info = kept->info, .hint = classify(kept->info, options)};
    for (const Allocation* entry : entries)
        if (entry != kept)
            for (const MemField field : {MemField::AllocCount, MemField::TotalSize, MemField::TotalLifetime,
                                         MemField::TotalAccessCount, MemField::TotalAccessDensity,
                                         MemField::TotalLifetimeAccessDensity})
                context.info[field] = llvm::SaturatingAdd(context.info[field], entry->info[field]);
    context.frames.reserve(kept->stack.size());
    for (const MemFrame& frame : kept->stack)
        context.frames.push_back({.guid = frame.function,
                                  .position = {.lineOffset = frame.lineOffset, .column = frame.column},
                                  .isInlined = frame.isInlined});
    return context;
}

} // namespace

std::uint64_t contextIdOf(llvm::ArrayRef<MemFrame> stack) {
    llvm::HashBuilder<llvm::TruncatedBLAKE3<8>, llvm::endianness::little> hash;
    for (const MemFrame& frame : stack)
        hash.add(frame.function, frame.lineOffset, frame.column);
    return llvm::support::endian::read64le(hash.final().data());
}

AllocationHint classify(const AllocationInfo& info, const MatchOptions& options) {
    // In single precision, so that a context at a threshold falls on LLVM's side of it.
    const auto mean = [&](MemField field) {
        return static_cast<float>(info[field]) / static_cast<float>(info[MemField::AllocCount]);
    };
    const float density = mean(MemField::TotalLifetimeAccessDensity) / 100;
    if (density < static_cast<float>(options.coldDensity) &&
        mean(MemField::TotalLifetime) >= static_cast<float>(options.coldLifetime * 1000))
        return AllocationHint::Cold;
    return options.hotDensity && density > static_cast<float>(*options.hotDensity) ? AllocationHint::Hot
                                                                                   : AllocationHint::NotCold;
}

bool outranks(const AllocationInfo& challenger, const AllocationInfo& holder, const MatchOptions& options) {
    if (challenger[MemField::TotalSize] != holder[MemField::TotalSize])
        return challenger[MemField::TotalSize] > holder[MemField::TotalSize];
    return classify(challenger, options) == AllocationHint::NotCold;
}

std::vector<AllocationMatch> contextsOf(const MemProfile& profile, const MatchOptions& options) {
    std::vector<AllocationMatch> contexts;
    std::unordered_set<std::uint64_t> seen;
    // The leaf's record has all entries of a context, so it is read before those of the other functions.
    for (const bool atLeaf : {true, false})
        for (const MemRecord& record : profile.records) {
            std::map<std::uint64_t, llvm::SmallVector<const Allocation*, 1>> entriesById;
            std::vector<std::uint64_t> ids;
            for (const Allocation* allocation : distinctAllocations(record))
                if ((allocation->stack.front().function == record.function) == atLeaf)
                    entriesById[ids.emplace_back(contextIdOf(allocation->stack))].push_back(allocation);
            for (const std::uint64_t id : ids)
                if (seen.insert(id).second)
                    contexts.push_back(contextOf(id, entriesById[id], options));
        }
    return contexts;
}

} // namespace pgolens
