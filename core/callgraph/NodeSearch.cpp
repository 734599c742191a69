#include "core/callgraph/NodeSearch.h"

#include "core/diagram/Labels.h"
#include "core/support/Demangle.h"
#include "core/support/Format.h"

namespace pgolens {
namespace {

constexpr std::size_t longestList = 8;

/// How well a name fits, best first.
enum class NameCloseness : std::uint8_t { Key, Symbol, FullName, Qualified, Unqualified, Similar, None };

std::string withoutFolds(std::string label) {
    constexpr llvm::StringRef fold = "<…>";
    for (std::size_t place = 0; (place = label.find(fold, place)) != std::string::npos;)
        label.erase(place, fold.size());
    return label;
}

NameCloseness fitOf(const CallNode& node, llvm::StringRef name, llvm::StringRef plainName) {
    const std::string key = labelOf(node.name, node.guid);
    if (key == name || std::to_string(node.guid) == name)
        return NameCloseness::Key;
    if (splitKey(key).symbol == name)
        return NameCloseness::Symbol;
    if (name.contains('(') && demangle(key) == name)
        return NameCloseness::FullName;
    const std::string label = withoutFolds(foldArguments(foldedName(key)));
    const llvm::StringRef text = label;
    if (text == plainName)
        return NameCloseness::Qualified;
    if (text.ends_with(("::" + plainName).str()))
        return NameCloseness::Unqualified;
    const std::string base = splitScope(label).base;
    const bool isMisspelt = plainName.size() > 3 && plainName.edit_distance(base, true, 2) <= 2;
    return isMisspelt || text.contains_insensitive(plainName) ? NameCloseness::Similar : NameCloseness::None;
}

std::string listOf(const CallGraph& graph, llvm::ArrayRef<NodeId> nodes) {
    std::string list;
    for (const NodeId id : nodes.take_front(longestList)) {
        const CallNode& node = graph[id];
        const std::string key = printable(labelOf(node.name, node.guid));
        const std::string label = elide(longLabel(node.name, node.guid), 100);
        list += "\n  " + key + (label == key ? "" : "  " + label);
    }
    if (nodes.size() > longestList)
        list += "\n  and " + formatCount(nodes.size() - longestList) + " more";
    return list;
}

} // namespace

Expected<NodeId> findNode(const CallGraph& graph, llvm::StringRef name) {
    const std::string plainName = withoutFolds(foldArguments(foldedName(name)));
    NameCloseness best = NameCloseness::Similar;
    std::vector<NodeId> found;
    for (const auto& [index, node] : llvm::enumerate(graph.nodes)) {
        const NameCloseness fit = node.allocation || NodeId(index) == graph.unknownCallers
                                      ? NameCloseness::None
                                      : fitOf(node, name, plainName);
        if (fit < best)
            found.clear();
        if (fit <= best) {
            best = fit;
            found.emplace_back(index);
        }
    }
    std::ranges::sort(found, std::greater(), [&](NodeId id) { return std::pair(graph[id].inclusive, id); });
    const std::string quoted = "'" + printable(name) + "'";
    if (best == NameCloseness::Similar)
        return problem("no function is called " + quoted +
                       (found.empty() ? "" : "; these are similar:" + listOf(graph, found)));
    // One key can have a record for each hash; no name would tell those apart.
    if (found.size() > 1 && best != NameCloseness::Key)
        return problem(quoted + " fits " + formatAmount(found.size(), "function") +
                       "; give one of these names:" + listOf(graph, found));
    return found.front();
}

} // namespace pgolens
