#include "core/callgraph/CallDiagram.h"

#include "core/diagram/Labels.h"
#include "core/support/Format.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

#include <cmath>

namespace pgolens {
namespace {

/// In characters.
constexpr std::size_t headingWidth = 22;
constexpr std::size_t titleWidth = 48;

std::string stateText(const CallNode& node) {
    const std::string state = (stateSymbol(node.state) + " " + stateName(node.state)).str();
    return node.lost == 0 || node.lost == node.own
               ? state
               : state + ", " + formatPercent(shareOf(node.lost, node.own)) + " lost";
}

std::string meanLifetime(const AllocationFrame& frame) {
    const double milliseconds = shareOf(frame.totalLifetime, frame.count);
    return milliseconds >= 1000 ? llvm::formatv("{0:F1} s", milliseconds / 1000).str()
           : milliseconds >= 1  ? llvm::formatv("{0:F0} ms", milliseconds).str()
                                : "<1 ms";
}

std::string coldness(const AllocationFrame& frame) {
    const std::uint64_t bytes = frame.weights.total();
    return frame.coldBytes == 0       ? "not cold"
           : frame.coldBytes == bytes ? "cold"
                                      : formatPercent(shareOf(frame.coldBytes, bytes)) + " cold";
}

DiagramNode allocationNode(const Match& match, const CallNode& node) {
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
    drawn.title = formatBytes(node.own) + " · " + coldness(frame);
    drawn.details = {formatShortCount(frame.count) + (frame.count == 1 ? " allocation" : " allocations"),
                     "lifetime " + meanLifetime(frame)};
    if (node.lost > 0)
        drawn.details.push_back(stateText(node));
    drawn.tooltip =
        llvm::formatv("Allocation in {0}, {1}\n{2} in {3}, from {4}\nMean lifetime {5}; {6}",
                      longLabel(node.name, node.guid), place, longWeight(match, node.own),
                      formatAmount(frame.count, "allocation"), formatAmount(frame.contexts.size(), "context"),
                      meanLifetime(frame), coldness(frame));
    return drawn;
}

DiagramNode functionNode(const Match& match, const CallNode& node) {
    const ScopedName name = splitScope(shortLabel(node.name, node.guid));
    DiagramNode drawn;
    drawn.heading = innerScope(name.scope, headingWidth);
    drawn.title = elide(name.base, titleWidth);
    drawn.tooltip = longLabel(node.name, node.guid);
    if (node.inclusive > 0) {
        const auto percent = [&](std::uint64_t weight) {
            return formatPercent(shareOf(weight, match.weights.total()));
        };
        drawn.details = {node.own == node.inclusive ? percent(node.own) + " own"
                         : node.own == 0 ? percent(node.inclusive) + " in callees"
                                         : percent(node.own) + " own of " + percent(node.inclusive)};
        drawn.tooltip += "\nOwn: " + longWeight(match, node.own) +
                         "\nWith callees: " + (match.traits().weighsAllocations ? "" : "about ") +
                         longWeight(match, node.inclusive);
    }
    if (isLoss(node.state) || node.lost > 0)
        drawn.details.push_back(stateText(node));
    if (!node.function)
        drawn.tooltip += "\nIt has no record of its own.";
    else if (const Name cause = match[node.function].cause; node.state != State::Unknown)
        drawn.tooltip += "\n" + stateText(node) + (cause.empty() ? "" : ": " + cause.str());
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

DiagramEdge drawEdge(const CallGraph& graph, const ShownEdge& edge, std::uint64_t heaviest) {
    const Match& match = *graph.match;
    DiagramEdge drawn;
    drawn.width = (edge.isBridge ? 1.4 : 1) + 3 * std::sqrt(shareOf(edge.weight, heaviest));
    drawn.stroke = edge.isBridge                     ? Stroke::Dotted
                   : edge.kind == CallKind::Indirect ? Stroke::Dashed
                                                     : Stroke::Solid;
    drawn.head = edge.kind == CallKind::Inlined      ? ArrowHead::Diamond
                 : edge.kind == CallKind::Allocation ? ArrowHead::Dot
                                                     : ArrowHead::Triangle;
    drawn.tooltip =
        shortLabel(graph[edge.from].name, graph[edge.from].guid) + " → " +
        (graph[edge.to].allocation ? "allocation" : shortLabel(graph[edge.to].name, graph[edge.to].guid));
    if (edge.isBridge) {
        drawn.tooltip += "\nThrough functions that are left out";
    } else {
        drawn.tooltip +=
            "\n" + callKindName(edge.kind).str() + ", " +
            (edge.count > 0 ? formatAmount(edge.count, match.traits().callUnit) : "count unknown");
    }
    if (edge.weight > 0)
        drawn.tooltip += "\nCarries " + longWeight(match, edge.weight);

    if (match.traits().weighsAllocations)
        drawn.label = formatBytes(edge.weight);
    else if (edge.count > 0)
        drawn.label = formatShortCount(edge.count);
    if (isLoss(edge.state)) {
        drawn.color = stateShade(edge.state);
        drawn.width += 0.8;
        drawn.label.insert(0, stateSymbol(edge.state).str() + (drawn.label.empty() ? "" : " "));
        drawn.tooltip += "\n" + (stateSymbol(edge.state) + " " + stateName(edge.state)).str();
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
        present += graph.nodes[index].inclusive > 0 || !graph.shape.entering(index).empty();

    std::string summary =
        llvm::formatv("{0} of {1}, with {2} of the {3}.", pruned.nodes.size(),
                      formatAmount(std::max(present, pruned.nodes.size()), isHeap ? "frame" : "function"),
                      formatPercent(shareOf(shownWeight, match.weights.total())), weightUnit(match.kind));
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
        diagram.key.emplace_back("Cylinder: an allocation, with its bytes, count and mean lifetime.");

    std::uint64_t heaviestNode = 0;
    for (const NodeId id : pruned.nodes)
        heaviestNode = std::max(heaviestNode, graph[id].own);
    llvm::DenseMap<std::uint32_t, std::uint32_t> places;
    for (const NodeId id : pruned.nodes) {
        const CallNode& node = graph[id];
        DiagramNode drawn = node.allocation ? allocationNode(match, node) : functionNode(match, node);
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
    for (const ShownEdge& edge : pruned.edges) {
        DiagramEdge& drawn = diagram.edges.emplace_back(drawEdge(graph, edge, pruned.edges.front().weight));
        drawn.from = places[edge.from.index()];
        drawn.to = places[edge.to.index()];
    }
    return diagram;
}

} // namespace pgolens
