#include "core/program/storage/CheckFunction.h"

#include "core/program/Limits.h"

#include <llvm/ADT/BitVector.h>

#include <cmath>

namespace pgolens {
namespace {

template <typename Tag, typename Row>
bool isIn(Id<Tag> id, const std::vector<Row>& rows) {
    return id.index() < rows.size();
}

bool isAmount(float value) {
    return std::isfinite(value) && value >= 0;
}

bool isLocation(const Function& function, LocationId id) {
    return !id || isIn(id, function.locations);
}

bool isInstruction(const Function& function, BlockId block, std::uint32_t instruction) {
    return isIn(block, function.blocks) && instruction >= function[block].instructions.begin &&
           instruction < function[block].instructions.end;
}

bool hasSoundLocations(const Function& function) {
    std::vector<std::uint32_t> depths;
    depths.reserve(function.locations.size());
    for (const Location& location : function.locations) {
        // Callers come first, which rules out cycles.
        if (!isIn(location.scope, function.scopes) ||
            (location.inlinedAt && !isIn(location.inlinedAt, depths)))
            return false;
        depths.push_back(location.inlinedAt ? depths[location.inlinedAt.index()] + 1 : 1);
        if (depths.back() > limits::inlineDepth)
            return false;
    }
    return true;
}

bool isSound(const Function& function, const Block& block) {
    const llvm::ArrayRef<Edge> edges = function.edgesOf(block);
    return block.instructions.size() > 0 && !edges.empty() && block.terminator <= Terminator::Other &&
           isAmount(block.frequency) && isLocation(function, block.condition) &&
           std::ranges::all_of(edges, [&](const Edge& edge) {
               return isAmount(edge.probability) &&
                      (edge.to ? isIn(edge.to, function.blocks) &&
                                     edge.decidedSlot <= function[edge.to].edges.size()
                               : edges.size() == 1 && edge.decidedSlot == 0);
           });
}

bool isSound(const Function& function, const Instruction& instruction) {
    return isLocation(function, instruction.location);
}

bool isSound(const Function& function, const Site& site) {
    return site.kind <= SiteKind::VTable && isInstruction(function, site.block, site.instruction) &&
           isLocation(function, site.location);
}

bool isSound(const Function& function, const Select& select) {
    return isInstruction(function, select.block, select.instruction);
}

bool isSound(const Function& function, const Probe& probe) {
    return isIn(probe.block, function.blocks) && isLocation(function, probe.location) &&
           isAmount(probe.factor);
}

bool isSound(const Function& function, const Increment& increment) {
    return increment.counter < function.frontEndCounters && isIn(increment.block, function.blocks) &&
           (!increment.select || isIn(increment.select, function.selects));
}

bool isSound(const Function& function, const CleanupExit& exit) {
    return isIn(exit.edge, function.edges) && isIn(exit.source, function.blocks);
}

bool isSound(const Function& function, const CounterPlan& plan) {
    llvm::BitVector isListed(function.edges.size());
    for (const StageList<EdgeId>* list : {&plan.counted, &plan.uncountable})
        for (const EdgeId edge : *list) {
            if (!isIn(edge, function.edges) || isListed.test(edge.index()))
                return false;
            isListed.set(edge.index());
        }
    return true;
}

} // namespace

bool linkBlocks(Function& function) {
    const auto place = [](Span& span, std::uint32_t& next, std::size_t size) {
        if (next > size || span.size() > size - next)
            return false;
        span = {next, next + span.size()};
        next = span.end;
        return true;
    };
    std::uint32_t instruction = 0;
    std::uint32_t edge = 1;
    std::uint32_t site = 0;
    for (std::size_t index = 0; index < function.blocks.size(); ++index) {
        Block& block = function.blocks[index];
        if (!place(block.instructions, instruction, function.instructions.size()) ||
            !place(block.edges, edge, function.edges.size()) ||
            !place(block.sites, site, function.sites.size()))
            return false;
        for (std::uint32_t row = block.edges.begin; row < block.edges.end; ++row)
            function.edges[row].from = BlockId(index);
        for (std::uint32_t row = block.sites.begin; row < block.sites.end; ++row)
            function.sites[row].block = BlockId(index);
    }
    return instruction == function.instructions.size() && edge == function.edges.size() &&
           site == function.sites.size();
}

bool isSoundHead(const FunctionHead& head) {
    return head.linkage <= Linkage::AvailableExternally && head.suffixPolicy <= SuffixPolicy::None;
}

Error checkFunction(const Function& function) {
    const auto allSound = [&function](const auto& rows) {
        return std::ranges::all_of(rows, [&function](const auto& row) { return isSound(function, row); });
    };
    const bool hasEntry = !function.blocks.empty() && !function.edges.empty() &&
                          function.edges.front().to == BlockId(0) &&
                          isAmount(function.edges.front().probability);
    if (hasEntry && function.blocks.size() <= limits::blocksOfFunction && isSoundHead(function) &&
        hasSoundLocations(function) && allSound(function.blocks) && allSound(function.instructions) &&
        allSound(function.sites) && allSound(function.selects) && allSound(function.probes) &&
        allSound(function.counterPlans) && function.frontEndCounters <= limits::blocksOfFunction &&
        allSound(function.increments) && allSound(function.cleanupExits))
        return Error::success();
    return problem("the facts of a function are out of range");
}

} // namespace pgolens
