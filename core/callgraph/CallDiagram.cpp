#include "core/callgraph/CallDiagram.h"

#include "core/diagram/Labels.h"
#include "core/match/SystemCode.h"
#include "core/match/memory/Askers.h"
#include "core/support/Format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

#include <cmath>

namespace pgolens {
namespace {

/// In characters.
constexpr std::size_t headingWidth = 22;
constexpr std::size_t titleWidth = 48;

std::string meanLifetime(const AllocationFrame& frame) {
    const double milliseconds = shareOf(frame.totalLifetime, frame.count);
    return milliseconds >= 1000 ? llvm::formatv("{0:F1} s", milliseconds / 1000).str()
           : milliseconds >= 1  ? llvm::formatv("{0:F0} ms", milliseconds).str()
                                : "<1 ms";
}

std::string coldness(const AllocationFrame& frame) {
    const std::uint64_t bytes = frame.bytes;
    return frame.coldBytes == 0       ? "not cold"
           : frame.coldBytes == bytes ? "cold"
                                      : formatPercent(shareOf(frame.coldBytes, bytes)) + " cold";
}

DiagramNode allocationNode(const CallGraph& graph, const CallNode& node) {
    const AllocationFrame& frame = *node.allocation;
    const Position& position = frame.position;
    const std::string place =
        position.line > 0
            ? llvm::formatv("{0}:{1}", llvm::sys::path::filename(position.file.text()), position.line).str()
            : llvm::formatv("line +{0}", position.lineOffset).str();
    DiagramNode drawn;
    drawn.shape = NodeShape::Cylinder;
    drawn.heading = position.line > 0
                        ? elide(place, headingWidth)
                        : elide(splitScope(shortLabel(node.name, node.guid)).base, headingWidth);
    drawn.title = graph.scale.shortText(node.own) + " · " + coldness(frame);
    drawn.details = {formatShortCount(frame.count) + (frame.count == 1 ? " allocation" : " allocations"),
                     "lifetime " + meanLifetime(frame)};
    llvm::append_range(drawn.details, describeLosses(node.weights));
    drawn.tooltip =
        llvm::formatv("Allocation in {0}, {1}\n{2} in {3}, from {4}\nMean lifetime {5}; {6}",
                      longLabel(node.name, node.guid), place, graph.scale.longText(node.own),
                      formatAmount(frame.count, "allocation"), formatAmount(frame.contexts.size(), "context"),
                      meanLifetime(frame), coldness(frame));
    if (!isSystemCode(node.name, position.file))
        return drawn;
    if (const auto [asker, hasOthers] = Askers().mainAskerOf(*graph.match, frame.contexts); asker.guid != 0) {
        const std::string label = shortLabel(asker.name, asker.guid);
        drawn.heading = "for " + elide(splitScope(label).base, headingWidth) + (hasOthers ? ", …" : "");
        drawn.tooltip += "\nAsked for by " + label + (hasOthers ? " and others" : "");
    }
    return drawn;
}

DiagramNode unknownCallersNode(const CallGraph& graph, const CallNode& node) {
    return {.title = node.name.str(),
            .details = {markedPercent(shareOf(node.inclusive, graph.scale.total), !graph.isExact()) +
                        " in callees"},
            .tooltip =
                "Callers that the profile does not name, and functions that nothing calls\nWith callees: " +
                markIfEstimated(graph.scale.longText(node.inclusive), !graph.isExact())};
}

DiagramNode functionNode(const CallGraph& graph, const CallNode& node) {
    const ScopedName name = splitScope(shortLabel(node.name, node.guid));
    DiagramNode drawn;
    drawn.heading = innerScope(name.scope, headingWidth);
    drawn.title = elide(name.base, titleWidth);
    drawn.tooltip = longLabel(node.name, node.guid);
    if (node.inclusive > 0) {
        const bool isEstimate = graph.isInclusiveEstimated(node);
        const std::string own =
            markedPercent(shareOf(node.own, graph.scale.total), node.isOwnEstimated) + " own";
        const std::string all = markedPercent(shareOf(node.inclusive, graph.scale.total), isEstimate);
        drawn.details = {node.own == node.inclusive ? own
                         : node.own == 0            ? all + " in callees"
                                                    : own + " of " + all};
        drawn.tooltip +=
            "\nOwn: " + markIfEstimated(graph.scale.longText(node.own), node.isOwnEstimated) +
            "\nWith callees: " + markIfEstimated(graph.scale.longText(node.inclusive), isEstimate);
    }
    if (!node.function) {
        drawn.tooltip += "\nIt has no record of its own.";
        return drawn;
    }
    const FunctionMatch& function = (*graph.match)[node.function];
    const std::string state = describeState(function, node.weights);
    if (isLoss(node.state) || node.weights.lost() > 0)
        drawn.details.push_back(state);
    if (node.state != State::Unknown)
        drawn.tooltip += "\n" + state + (function.cause.empty() ? "" : ": " + function.cause.str());
    if (const std::vector<std::string> losses = describeLosses(node.weights); losses.size() > 1)
        drawn.tooltip += "\nOf its own weight: " + llvm::join(losses, ", ");
    return drawn;
}

void showDifference(DiagramNode& drawn, Difference difference) {
    drawn.fill = mix(paperShade, changeShade(difference.level()), 0.55);
    drawn.border = lineShade;
    if (difference.first == 0 && difference.second == 0)
        return;
    drawn.details = {difference.text()};
    drawn.tooltip += "\nOwn share here and in the second profile: " + difference.text();
}

DiagramEdge drawEdge(const CallGraph& graph, const CallEdge& edge, std::uint64_t heaviest) {
    const bool isPath = edge.kind == CallKind::Bridge || edge.kind == CallKind::Unknown;
    DiagramEdge drawn;
    drawn.width = (isPath ? 1.4 : 1) + 3 * std::sqrt(shareOf(edge.passing(), heaviest));
    drawn.stroke = isPath ? Stroke::Dotted : edge.kind == CallKind::Indirect ? Stroke::Dashed : Stroke::Solid;
    drawn.head = edge.kind == CallKind::Inlined      ? ArrowHead::Diamond
                 : edge.kind == CallKind::Allocation ? ArrowHead::Dot
                                                     : ArrowHead::Triangle;
    drawn.tooltip =
        shortLabel(graph[edge.from].name, graph[edge.from].guid) + " → " +
        (graph[edge.to].allocation ? "allocation" : shortLabel(graph[edge.to].name, graph[edge.to].guid));
    if (edge.kind == CallKind::Bridge) {
        drawn.tooltip += "\nThrough functions that are left out";
    } else if (!isPath) {
        drawn.tooltip +=
            "\n" + callKindName(edge.kind).str() + ", " +
            (edge.count > 0 ? formatAmount(edge.count, graph.match->traits().callUnit) : "count unknown");
    }
    if (edge.weight > 0)
        drawn.tooltip += "\nCarries " + markIfEstimated(graph.scale.longText(edge.weight), !graph.isExact());
    if (edge.returning > 0)
        drawn.tooltip +=
            "\nRecursion: " + markIfEstimated(graph.scale.longText(edge.returning), !graph.isExact()) +
            " come back to the caller, and count at its innermost call";

    if (graph.isExact())
        drawn.label =
            edge.weight == 0 && edge.returning > 0 ? "recursion" : graph.scale.shortText(edge.weight);
    else if (edge.count > 0)
        drawn.label = formatShortCount(edge.count);
    if (isLoss(edge.state)) {
        drawn.color = stateShade(edge.state);
        drawn.width += 0.8;
        drawn.label.insert(0, stateSymbol(edge.state).str() + (drawn.label.empty() ? "" : " "));
        drawn.tooltip += ("\n" + stateSymbol(edge.state) + " The call is " + stateName(edge.state)).str();
    }
    return drawn;
}

std::string summaryOf(const CallGraph& graph, const PrunedGraph& pruned) {
    const Match& match = *graph.match;
    const bool isHeap = match.traits().weighsAllocations;
    std::uint64_t shownWeight = 0;
    for (const NodeId id : pruned.nodes)
        if (!isHeap || graph[id].allocation)
            shownWeight = llvm::SaturatingAdd(shownWeight, graph[id].own);
    std::size_t present = 0;
    for (std::uint32_t index = 0; index < graph.nodes.size(); ++index)
        present += NodeId(index) != graph.unknownCallers &&
                   (graph.nodes[index].inclusive > 0 || !graph.shape.entering(index).empty());
    const std::size_t shown = pruned.nodes.size() - llvm::count(pruned.nodes, graph.unknownCallers);

    std::string summary = llvm::formatv("{0} of {1}, with {2} of the {3}.", shown,
                                        formatAmount(std::max(present, shown), isHeap ? "frame" : "function"),
                                        graph.scale.shareText(shownWeight), graph.scale.unit());
    if (!graph.filter.empty())
        summary += " Filtered: " + graph.filter + ".";
    if (pruned.focus)
        summary += " Shares count all callers, shown or not.";
    if (!graph.isExact())
        summary += " ≈ marks an estimate from call counts.";
    if (pruned.hiddenEdges > 0)
        summary += " " + formatAmount(pruned.hiddenEdges, "light edge") + " left out.";
    if (!match.program && match.traits().countsBlocks)
        summary += " Without code, only indirect calls are known.";
    return summary;
}

} // namespace

Diagram drawCallGraph(const CallGraph& graph, const PrunedGraph& pruned,
                      llvm::ArrayRef<Difference> differences) {
    const Match& match = *graph.match;
    Diagram diagram;
    diagram.title = "Call graph of the " + describeKind(match.kind).str();
    if (pruned.focus)
        diagram.title +=
            ", around " + elide(shortLabel(graph[pruned.focus].name, graph[pruned.focus].guid), 60);
    diagram.summary = summaryOf(graph, pruned);
    diagram.key = {
        "Solid: direct call. Dashed: indirect. Diamond: inlined. Dotted: through functions left out.",
        differences.empty()
            ? "Colour is the state; a deeper fill is more own weight, a wider edge more weight below it."
            : "Orange functions are hotter in the second profile, and blue ones colder."};
    std::string states;
    for (const State state : weightedStates)
        if (isLoss(state) && match.weights[state] > 0)
            states += (" " + stateSymbol(state) + " " + stateName(state)).str();
    if (!states.empty())
        diagram.key.push_back("Marks on functions and calls:" + states);
    if (match.traits().weighsAllocations)
        diagram.key.emplace_back("Cylinder: an allocation, with its weight, count and mean lifetime.");

    std::uint64_t heaviestNode = 0;
    for (const NodeId id : pruned.nodes)
        heaviestNode = std::max(heaviestNode, graph[id].own);
    llvm::DenseMap<std::uint32_t, std::uint32_t> places;
    for (const NodeId id : pruned.nodes) {
        const CallNode& node = graph[id];
        DiagramNode drawn = node.allocation              ? allocationNode(graph, node)
                            : id == graph.unknownCallers ? unknownCallersNode(graph, node)
                                                         : functionNode(graph, node);
        drawn.border = stateShade(node.state);
        drawn.borderWidth = id == pruned.focus ? 3 : isLoss(node.state) ? 2 : 1;
        drawn.fill = wash(drawn.border, 0.8 * std::sqrt(shareOf(node.own, heaviestNode)));
        if (!differences.empty())
            showDifference(drawn, node.function && !node.allocation ? differences[node.function.index()]
                                                                    : Difference());
        if (node.own == heaviestNode)
            diagram.landmark = diagram.nodes.size();
        places[id.index()] = diagram.nodes.size();
        diagram.nodes.push_back(std::move(drawn));
    }
    for (const CallEdge& edge : pruned.edges) {
        DiagramEdge& drawn =
            diagram.edges.emplace_back(drawEdge(graph, edge, pruned.edges.front().passing()));
        drawn.from = places[edge.from.index()];
        drawn.to = places[edge.to.index()];
    }
    return diagram;
}

} // namespace pgolens
