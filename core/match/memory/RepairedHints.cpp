#include "core/match/memory/RepairedHints.h"

#include "core/match/memory/Contexts.h"
#include "core/match/memory/RecordFit.h"

#include <map>
#include <set>
#include <unordered_map>

namespace pgolens {
namespace {

/// Telling apart contexts with equal figures takes time by their square.
constexpr std::size_t mostEqualContexts = 500;

using Hint = std::optional<AllocationHint>;
/// Stacks of a repaired profile, with their hints.
using Candidates = std::map<MemStack, AllocationHint>;

/// Calls `visit` with each of the profile's entries, and its context id.
void forEachEntry(const Match& match, llvm::function_ref<void(const Allocation&, std::uint64_t)> visit) {
    for (const MemRecord& record : match.profile->memory->records)
        for (const Allocation& allocation : record.allocations)
            visit(allocation, contextIdOf(allocation.stack));
}

/// How many of the stack's functions, and of its places in them, `other` has too.
std::size_t likenessOf(const MemStack& stack, const MemStack& other) {
    std::size_t shared = 0;
    for (const MemFrame& frame : stack) {
        shared += llvm::any_of(other, [&](const MemFrame& each) { return each.function == frame.function; });
        shared += llvm::any_of(other, [&](const MemFrame& each) { return placeOf(each) == placeOf(frame); });
    }
    return shared;
}

/// The hint of the candidates that are most like `stack`, if they agree on one.
Hint hintOfLikest(const MemStack& stack, const Candidates& candidates) {
    const auto hints = llvm::make_second_range(candidates);
    if (candidates.empty() || llvm::all_equal(hints))
        return candidates.empty() ? Hint() : *hints.begin();
    if (candidates.size() > mostEqualContexts)
        return std::nullopt;
    std::map<std::size_t, std::set<AllocationHint>> byLikeness;
    for (const auto& [other, hint] : candidates)
        byLikeness[likenessOf(stack, other)].insert(hint);
    const std::set<AllocationHint>& likest = byLikeness.rbegin()->second;
    return likest.size() == 1 ? *likest.begin() : Hint();
}

} // namespace

AllocationHint attachedHint(const Match& match, const AllocationMatch& context) {
    return context.site ? match[context.function].sites[*context.site].hint : AllocationHint::None;
}

std::vector<Hint> hintsAfterRepair(const Match& match, Profile repaired, Job& job) {
    const Match after = matchProfile(std::make_shared<const Profile>(std::move(repaired)), match.kind,
                                     match.program, match.options, job);
    std::unordered_map<std::uint64_t, AllocationHint> hintsById;
    for (const AllocationMatch& context : after.allocations)
        hintsById[context.id] = attachedHint(after, context);

    // A context whose frames move gets another id, but keeps its figures, and is found again by those.
    std::map<AllocationInfo, Candidates> byFigures;
    forEachEntry(after, [&](const Allocation& entry, std::uint64_t id) {
        if (const AllocationHint hint = hintsById[id]; hint != AllocationHint::None)
            byFigures[entry.info].emplace(entry.stack, hint);
    });
    std::unordered_map<std::uint64_t, const Allocation*> entries;
    forEachEntry(match, [&](const Allocation& entry, std::uint64_t id) { entries.try_emplace(id, &entry); });

    const auto hintOf = [&](const AllocationMatch& context) -> Hint {
        if (context.state == State::Stale || context.state == State::Orphan)
            return AllocationHint::None;
        if (const auto same = hintsById.find(context.id);
            same != hintsById.end() && context.state == State::Matched)
            return same->second;
        const Allocation& entry = *entries.at(context.id);
        return hintOfLikest(entry.stack, byFigures[entry.info]);
    };
    const auto hints = llvm::map_range(match.allocations, hintOf);
    return {hints.begin(), hints.end()};
}

} // namespace pgolens
