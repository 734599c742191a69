#include "core/repair/sample/SampleWeights.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <map>
#include <unordered_map>

namespace pgolens {
namespace {

using Estimates = std::map<SampleLocation, std::uint64_t>;

/// Adds a function of the rewritten records to the one that stands for it in the match.
void addRewritten(const FunctionMatch& rewritten, const Estimates& estimates, const SampleMoves& moves,
                  FunctionMatch& function) {
    std::set<SampleLocation> mostlyEstimated;
    for (const LineMatch& line : rewritten.lines) {
        const auto found = estimates.find(line.recorded);
        const std::uint64_t estimated = found == estimates.end() ? 0 : std::min(found->second, line.count);
        function.repair += {line.count - estimated, estimated};
        if (estimated > 0)
            function.estimatedLines.push_back({line.position, line.recorded, State::Unprofiled, estimated});
        if (estimated > line.count - estimated)
            mostlyEstimated.insert(line.recorded);
    }
    if (rewritten.code && function.weights.total() == 0 && function.blockCounts.empty()) {
        function.code = rewritten.code;
        function.blockCounts = rewritten.blockCounts;
        function.edgeCounts = rewritten.edgeCounts;
    }
    if (mostlyEstimated.empty() || !function.code || function.code != rewritten.code)
        return;
    function.estimatedBlocks.resize(function.code->blocks.size());
    for (const Place& place : moves.placesOf(*function.code))
        if (place.block && mostlyEstimated.contains(place.location))
            function.estimatedBlocks[place.block.index()] = true;
    for (const Edge& edge : function.code->edges)
        function.estimatedEdges.push_back(edge.to && function.estimatedBlocks[edge.to.index()]);
}

} // namespace

void weighRepair(const SampleMoves& moves, const SamplePlan& plan, const FlatProfile& replaced,
                 const Match& rewritten, const decltype(RewrittenRecords::estimates)& estimates,
                 Match& match) {
    // A renamed function is listed under its old name.
    std::unordered_map<Guid, std::size_t> indices;
    for (const auto [index, function] : llvm::enumerate(match.functions))
        if (const auto step = plan.find(function->guid);
            step != plan.end() && step->second.action == Action::Move)
            indices.try_emplace(moves.symbolFor(*step->second.after).guid, index);
    for (const auto [index, function] : llvm::enumerate(match.functions))
        indices.try_emplace(function->guid, index);

    std::map<std::size_t, FunctionMatch> changed;
    const auto change = [&](std::size_t index) -> FunctionMatch& {
        return changed.try_emplace(index, *match.functions[index]).first->second;
    };
    for (const auto [index, function] : llvm::enumerate(match.functions))
        if (const FlatFunction* old = replaced.find(function->guid); old && old->weight > 0)
            change(index).repair.measured -= std::min(old->weight, function->repair.measured);
    for (const std::shared_ptr<const FunctionMatch>& function : rewritten.functions) {
        const auto [entry, isUnlisted] = indices.try_emplace(function->guid, match.functions.size());
        if (isUnlisted)
            // Only a function with code of its own can be unprofiled. This one may be inlined everywhere.
            match.functions.push_back(std::make_shared<const FunctionMatch>(
                FunctionMatch{.name = function->name,
                              .guid = function->guid,
                              .code = function->code,
                              .position = function->position,
                              .state = function->code ? State::Unprofiled : function->state}));
        const auto found = estimates.find(function->guid);
        addRewritten(*function, found == estimates.end() ? Estimates() : found->second, moves,
                     change(entry->second));
    }
    for (auto& [index, function] : changed)
        match.functions[index] = std::make_shared<const FunctionMatch>(std::move(function));
}

} // namespace pgolens
