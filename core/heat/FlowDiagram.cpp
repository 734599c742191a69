#include "core/heat/FlowDiagram.h"

#include "core/diagram/Digraph.h"
#include "core/diagram/Labels.h"
#include "core/match/BlockNames.h"
#include "core/match/memory/SiteTraffic.h"
#include "core/support/Format.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Support/FormatVariadic.h>

#include <cmath>
#include <numeric>

namespace pgolens {
namespace {

/// Beyond the edges that hold the graph together, more than this many for each block only tangle it.
constexpr double edgesPerBlock = 1.8;

/// A context counts once for a block, however many of its calls it passes.
std::vector<std::uint64_t> weighBlocks(const Match& match, FunctionId id,
                                       llvm::ArrayRef<std::uint64_t> contextWeights) {
    const Function& code = *match[id].code;
    std::vector<std::uint64_t> weights(code.blocks.size());
    forEachPassingContext(
        match, id, contextWeights, [&](std::uint64_t weight, llvm::ArrayRef<PassedSite> sites) {
            std::set<BlockId> blocks;
            for (const PassedSite& passed : sites)
                if (const SiteId site = match[id].sites[passed.site].site)
                    blocks.insert(code[site].block);
            for (const BlockId block : blocks)
                weights[block.index()] = llvm::SaturatingAdd(weights[block.index()], weight);
        });
    return weights;
}

/// "line 12" or "lines 12–14", in the function's own source; empty if that is unknown.
std::string linesOf(const Function& code, BlockId block) {
    std::set<std::uint32_t> lines;
    for (const Instruction& instruction : code.instructionsOf(code[block]))
        if (const auto stack = code.inlineStack(instruction.location);
            !stack.empty() && stack.back()->line > 0)
            lines.insert(stack.back()->line);
    return lines.empty()       ? ""
           : lines.size() == 1 ? "line " + std::to_string(*lines.begin())
                               : llvm::formatv("lines {0}–{1}", *lines.begin(), *lines.rbegin()).str();
}

class Painter {
public:
    Painter(const Match& match, const FunctionMatch& function, HeapMetric metric,
            std::vector<std::uint64_t> heat)
        : scale_{match.kind, metric}, function_(function), code_(*function.code),
          states_(blockStates(match, function)), heat_(std::move(heat)) {
        highest_ = heat_.empty() ? 0 : std::ranges::max(heat_);
    }

    FlowDiagram draw(std::size_t maxBlocks, BlockId wanted) {
        const std::vector<std::uint32_t> kept = hottestBlocks(maxBlocks, wanted);
        for (const std::uint32_t block : kept) {
            places_[block] = flow_.blocks.size();
            if (!heat_.empty() && heat_[block] > heat_[kept[flow_.diagram.landmark]])
                flow_.diagram.landmark = places_[block];
            flow_.blocks.emplace_back(block);
            flow_.states.insert(states_[block]);
            flow_.diagram.nodes.push_back(drawBlock(BlockId(block)));
        }
        const std::size_t hiddenEdges = addEdges(kept);

        flow_.hasCounts = !heat_.empty();
        Diagram& diagram = flow_.diagram;
        diagram.title = "Control flow of " + elide(shortLabel(function_.name, function_.guid), 60);
        const std::string blocks = formatAmount(code_.blocks.size(), "block");
        diagram.summary = kept.size() == code_.blocks.size()
                              ? blocks + "."
                              : llvm::formatv("The {0} {1} of {2}; dotted edges pass through the others.",
                                              kept.size(), heat_.empty() ? "likeliest" : "hottest", blocks);
        if (hiddenEdges > 0)
            diagram.summary += " " + formatAmount(hiddenEdges, "light edge") + " left out.";
        if (heat_.empty())
            diagram.summary += " No counts: the function is " + stateName(function_.state).str() + ".";
        if (!function_.estimatedEdges.empty())
            diagram.summary += " Counts with ≈ are estimates.";
        diagram.key = {"A deeper fill is a higher count. The border is the state:"};
        for (const State state : flow_.states)
            diagram.key.back() += (" " + stateSymbol(state) + " " + stateName(state)).str();
        return std::move(flow_);
    }

private:
    /// In layout order, the entry first.
    std::vector<std::uint32_t> hottestBlocks(std::size_t limit, BlockId wanted) const {
        std::vector<std::uint32_t> blocks(code_.blocks.size());
        std::iota(blocks.begin(), blocks.end(), 0);
        limit = std::min(limit, blocks.size());
        std::ranges::partial_sort(blocks, blocks.begin() + limit, std::greater(), [&](std::uint32_t block) {
            return std::tuple(block == 0 || BlockId(block) == wanted, heat_.empty() ? 0 : heat_[block],
                              code_.blocks[block].frequency, ~block);
        });
        blocks.resize(limit);
        std::ranges::sort(blocks);
        return blocks;
    }

    DiagramNode drawBlock(BlockId id) const {
        const Block& block = code_[id];
        const State state = states_[id.index()];
        DiagramNode node;
        const std::string name = blockName(code_, id);
        const std::string lines = linesOf(code_, id);
        node.title = name;
        if (!lines.empty())
            node.details.push_back(lines);
        node.tooltip = name + (lines.empty() ? "" : ", " + lines) + "\n" +
                       formatAmount(block.instructions.size(), "instruction") + ", " + stateName(state).str();
        if (!heat_.empty()) {
            const std::uint64_t count = heat_[id.index()];
            node.heading = name;
            node.title = markIfEstimated(scale_.shortText(count), isEstimated(function_, id));
            node.tooltip += "\n" + formatCount(count) + " " + scale_.unit().str() +
                            (isEstimated(function_, id) ? ", estimated" : "");
            if (count > 0)
                node.fill = heatShade(heatOf(count, highest_));
        }
        if (isLoss(state))
            node.title.insert(0, stateSymbol(state).str() + " ");

        llvm::SetVector<Name> callees;
        for (const Site& site : code_.sitesOf(block))
            if (site.kind == SiteKind::IndirectCall || !site.callee.empty())
                callees.insert(site.callee);
        for (const auto& [index, callee] : llvm::enumerate(callees.getArrayRef().take_front(10))) {
            const std::string label = callee.empty() ? "indirect call" : shortLabel(callee, 0);
            node.tooltip += "\n→ " + label;
            if (index == 0)
                node.details.push_back("→ " + elide(splitScope(label).base, 20) +
                                       (callees.size() > 1 ? " +" + std::to_string(callees.size() - 1) : ""));
        }
        if (block.terminator == Terminator::Return)
            node.details.emplace_back("returns");
        node.border = stateShade(state);
        node.borderWidth = isLoss(state) ? 2 : 1;
        return node;
    }

    /// An edge's count where that is known, else an estimate that is good for ranking.
    std::uint64_t weightOf(std::size_t index) const {
        if (!function_.edgeCounts.empty())
            return function_.edgeCounts[index];
        const Edge& edge = code_.edges[index];
        if (!heat_.empty())
            return std::min(heat_[edge.from.index()], heat_[edge.to.index()]);
        return static_cast<std::uint64_t>(
            std::min(1e18, 1000.0 * code_[edge.from].frequency * edge.probability));
    }

    /// Returns how many edges between shown blocks are left out.
    std::size_t addEdges(llvm::ArrayRef<std::uint32_t> kept) {
        llvm::MapVector<std::pair<std::uint32_t, std::uint32_t>, std::uint64_t> joined;
        for (const auto& [index, edge] : llvm::enumerate(code_.edges))
            if (edge.from && edge.to) {
                std::uint64_t& weight = joined[{edge.from.index(), edge.to.index()}];
                weight = llvm::SaturatingAdd(weight, weightOf(index));
                if (!function_.estimatedEdges.empty() && function_.estimatedEdges[index])
                    estimatedArcs_.insert({edge.from.index(), edge.to.index()});
            }
        std::vector<Arc> all;
        std::vector<std::pair<Arc, bool>> shown;
        for (const auto& [ends, weight] : joined) {
            all.push_back({ends.first, ends.second, weight});
            if (places_.contains(ends.first) && places_.contains(ends.second))
                shown.emplace_back(all.back(), false);
        }
        for (const Arc& bridge : Digraph(code_.blocks.size(), std::move(all)).bridges(kept))
            shown.emplace_back(bridge, true);
        std::ranges::sort(shown, std::greater(), [](const std::pair<Arc, bool>& edge) {
            return std::tuple(!edge.second, edge.first.weight, ~edge.first.from, ~edge.first.to);
        });

        const bool isReduced = kept.size() < code_.blocks.size();
        std::uint64_t heaviest = 0;
        for (const auto& [arc, isBridge] : shown)
            heaviest = std::max(heaviest, arc.weight);
        llvm::DenseSet<std::uint32_t> entered;
        llvm::DenseSet<std::uint32_t> left;
        std::size_t hidden = 0;
        for (const auto& [arc, isBridge] : shown) {
            const bool isFirstIn = entered.insert(arc.to).second;
            const bool isFirstOut = left.insert(arc.from).second;
            const bool hasRoom = flow_.diagram.edges.size() < kept.size() * edgesPerBlock;
            if (!isReduced || isFirstIn || isFirstOut ||
                (hasRoom && (!isBridge || arc.weight > heaviest / 100)))
                flow_.diagram.edges.push_back(drawEdge(arc, isBridge, heaviest));
            else
                hidden += isBridge ? 0 : 1;
        }
        return hidden;
    }

    DiagramEdge drawEdge(const Arc& arc, bool isBridge, std::uint64_t heaviest) const {
        DiagramEdge edge = {places_.at(arc.from), places_.at(arc.to)};
        edge.stroke = isBridge ? Stroke::Dotted : Stroke::Solid;
        edge.tooltip = llvm::formatv("{0} → {1}{2}", blockName(code_, BlockId(arc.from)),
                                     blockName(code_, BlockId(arc.to)),
                                     isBridge ? "\nThrough blocks that are left out" : "");
        if (!heat_.empty())
            edge.width = 1 + 2.5 * std::sqrt(shareOf(arc.weight, heaviest));
        if (!function_.edgeCounts.empty() && !isBridge) {
            const bool isGuess = estimatedArcs_.contains({arc.from, arc.to});
            edge.tooltip += "\nTaken " + formatAmount(arc.weight, "time") + (isGuess ? ", estimated" : "");
            // A block's only edge has the block's count.
            if (code_.blocks[arc.from].edges.size() > 1)
                edge.label = markIfEstimated(formatShortCount(arc.weight), isGuess);
        }
        return edge;
    }

    WeightScale scale_;
    const FunctionMatch& function_;
    const Function& code_;
    std::vector<State> states_;
    /// By block; empty where nothing is known.
    std::vector<std::uint64_t> heat_;
    std::uint64_t highest_ = 0;
    llvm::DenseMap<std::uint32_t, std::uint32_t> places_;
    llvm::DenseSet<std::pair<std::uint32_t, std::uint32_t>> estimatedArcs_;
    FlowDiagram flow_;
};

} // namespace

FlowDiagram drawControlFlow(const Match& match, FunctionId id, std::size_t maxBlocks, BlockId wanted,
                            HeapMetric metric, llvm::ArrayRef<std::uint64_t> contextWeights) {
    return Painter(match, match[id], metric,
                   match.traits().weighsAllocations ? weighBlocks(match, id, contextWeights)
                                                    : match[id].blockCounts)
        .draw(maxBlocks, wanted);
}

std::vector<State> blockStates(const Match& match, const FunctionMatch& function) {
    // Samples and heap profiles are lost site by site, so most of a stale function may be well.
    const bool fitsInParts = match.traits().usesLocations;
    std::vector<State> states(function.code->blocks.size(),
                              fitsInParts ? heaviestState(function.weights, function.state) : function.state);
    for (const SiteMatch& site : function.sites)
        if (site.site && isLoss(site.state))
            states[(*function.code)[site.site].block.index()] = site.state;
    return states;
}

Position positionOfBlock(const Function& code, BlockId block) {
    for (const Instruction& instruction : code.instructionsOf(code[block]))
        if (const auto stack = code.inlineStack(instruction.location);
            !stack.empty() && stack.back()->line > 0)
            return {code[stack.back()->scope].file, stack.back()->line};
    return {};
}

BlockId blockAtLine(const Function& code, Name file, std::uint32_t line) {
    std::vector<bool> isAtLine;
    for (const Location& location : code.locations)
        isAtLine.push_back((location.line == line && code[location.scope].file == file) ||
                           (location.inlinedAt && isAtLine[location.inlinedAt.index()]));
    for (const auto& [index, block] : llvm::enumerate(code.blocks))
        for (const Instruction& instruction : code.instructionsOf(block))
            if (instruction.location && isAtLine[instruction.location.index()])
                return BlockId(index);
    return {};
}

} // namespace pgolens
