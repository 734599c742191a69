#include "core/history/NewLosses.h"

#include "core/history/Culprits.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <cassert>

namespace pgolens {
namespace {

/// Names one function of the profile in any match of it.
using RecordKey = std::pair<Guid, std::optional<std::size_t>>;

RecordKey keyOf(const FunctionMatch& function) {
    return {function.guid, function.record};
}

bool isTaken(State state) {
    return state == State::Matched || state == State::Suspect;
}

std::uint64_t excess(std::uint64_t amount, std::uint64_t other) {
    return amount - std::min(amount, other);
}

/// What the compiler takes of one function, by its lines or its allocation contexts. A change may lose one of
/// those and bring back another, which the function's sum would hide.
using TakenParts = std::map<std::pair<SampleLocation, std::uint64_t>, std::uint64_t>;

std::map<RecordKey, TakenParts> takenParts(const Match& match) {
    std::map<RecordKey, TakenParts> parts;
    for (const std::shared_ptr<const FunctionMatch>& function : match.functions)
        for (const LineMatch& line : function->lines)
            if (isTaken(line.state))
                parts[keyOf(*function)][{line.recorded, 0}] += line.count;
    for (const AllocationMatch& context : match.allocations)
        if (isTaken(context.state) && context.function)
            parts[keyOf(match[context.function])][{{}, context.id}] += context.info[MemField::TotalSize];
    return parts;
}

std::uint64_t lostBetween(const TakenParts& before, TakenParts& after) {
    std::uint64_t lost = 0;
    for (const auto& [part, weight] : before)
        lost = llvm::SaturatingAdd(lost, excess(weight, after[part]));
    return lost;
}

} // namespace

NewLosses newLosses(const Match& before, const Match& after, SourceChanges& changes) {
    assert(before.profile == after.profile && before.kind == after.kind);
    std::map<RecordKey, const FunctionMatch*> later;
    for (const std::shared_ptr<const FunctionMatch>& function : after.functions)
        if (function->weights.total() > 0)
            later[keyOf(*function)] = function.get();
    std::map<RecordKey, TakenParts> partsBefore = takenParts(before);
    std::map<RecordKey, TakenParts> partsAfter = takenParts(after);

    NewLosses losses;
    for (const std::shared_ptr<const FunctionMatch>& old : before.functions) {
        const RecordKey key = keyOf(*old);
        const auto found = later.find(key);
        if (old->weights.used() == 0 || found == later.end())
            continue;
        const FunctionMatch& now = *found->second;
        const std::uint64_t dropped = now.weights.total() - now.weights.used();
        const std::uint64_t weight = std::max(
            excess(old->weights.used(), now.weights.used()),
            std::min({lostBetween(partsBefore[key], partsAfter[key]), old->weights.used(), dropped}));
        if (weight == 0)
            continue;
        // What stays lost is taken to be the older loss first.
        const auto stillLost = [](const Weights& weights) {
            return weights[State::Stale] + weights[State::Orphan];
        };
        const std::uint64_t recovered =
            std::min(now.weights[State::Recovered],
                     excess(weight, excess(stillLost(now.weights), stillLost(old->weights))));
        NewLoss loss = {
            now.name.empty() ? old->name : now.name, now.guid, now.state, now.cause, weight, recovered};
        findCulprits(loss, *old, now, traitsOf(after.kind).usesLocations, changes);
        losses.weight = llvm::SaturatingAdd(losses.weight, weight);
        losses.recovered = llvm::SaturatingAdd(losses.recovered, recovered);
        losses.functions.push_back(std::move(loss));
    }
    losses.regained = excess(after.weights.used(), excess(before.weights.used(), losses.weight));
    std::ranges::stable_sort(losses.functions, std::greater(), &NewLoss::weight);
    return losses;
}

} // namespace pgolens
