#include "core/diagram/Diagram.h"

#include "core/diagram/Labels.h"
#include "core/support/Format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <cmath>

namespace pgolens {
namespace {

/// Text inside an HTML-like label, where Graphviz also expands backslash sequences such as \N.
std::string labelText(llvm::StringRef text) {
    std::string doubled;
    for (const char character : printable(text))
        doubled.append(character == '\\' ? 2 : 1, character);
    std::string escaped;
    llvm::raw_string_ostream out(escaped);
    llvm::printHTMLEscaped(doubled, out);
    return escaped;
}

/// Graphviz expands backslash sequences in a tooltip twice, and entities once.
std::string tooltipAttribute(llvm::StringRef text) {
    std::string escaped;
    for (const llvm::StringRef line : llvm::split(text, '\n')) {
        escaped += escaped.empty() ? "" : "\\n";
        for (const char character : printable(line))
            escaped += character == '\\'  ? R"(\\\\)"
                       : character == '&' ? "&amp;"
                       : character == '"' ? "\\\""
                                          : std::string(1, character);
    }
    return "tooltip=\"" + escaped + '"';
}

std::string colorOf(Shade shade) {
    return llvm::formatv("\"#{0:x-6}\"", shade.light);
}

std::string detailText(llvm::StringRef text) {
    return llvm::formatv("<font point-size=\"{0}\" color={1}>{2}</font>", diagramDetailSize,
                         colorOf(mutedShade), labelText(text));
}

/// Rows of a table, since Graphviz spaces lines of different sizes unevenly.
std::string tableLabel(llvm::ArrayRef<std::string> rows, llvm::StringRef align) {
    std::string label = R"(label=<<table border="0" cellspacing="0" cellpadding="0">)";
    for (const std::string& row : rows)
        label += "<tr><td align=\"" + align.str() + "\">" + row + "</td></tr>";
    return label + "</table>>";
}

std::string boldText(llvm::StringRef text) {
    // An empty element is a syntax error.
    return "<b>" + labelText(text.empty() ? " " : text) + "</b>";
}

std::string attributesOf(const DiagramNode& node) {
    std::vector<std::string> rows;
    if (!node.heading.empty())
        rows.push_back(detailText(node.heading));
    for (const std::string& line : node.titleLines())
        rows.push_back(boldText(line));
    for (const std::string& detail : node.details)
        rows.push_back(detailText(detail));
    return llvm::formatv("{0}, {1}, fillcolor={2}, color={3}, penwidth={4:F1}{5}", tableLabel(rows, "center"),
                         tooltipAttribute(node.tooltip), colorOf(node.fill), colorOf(node.border),
                         node.borderWidth,
                         node.shape == NodeShape::Cylinder ? ", shape=cylinder, style=filled" : "");
}

std::string attributesOf(const DiagramEdge& edge) {
    constexpr std::array strokes = {"solid", "dashed", "dotted"};
    constexpr std::array heads = {"normal", "odiamond", "dot"};
    // Heavy edges are kept short and straight.
    std::string attributes =
        llvm::formatv("style={0}, arrowhead={1}, color={2}, penwidth={3:F1}, weight={4}, {5}",
                      strokes[static_cast<std::size_t>(edge.stroke)],
                      heads[static_cast<std::size_t>(edge.head)], colorOf(edge.color), edge.width,
                      std::lround(edge.width * edge.width), tooltipAttribute(edge.tooltip));

    if (!edge.label.empty())
        attributes += ", label=<  " + labelText(edge.label) + ">";
    return attributes;
}

/// Graphviz puts nodes as high as it can, which makes wide rows. So every other leaf of a node goes a row
/// lower, and nodes without edges are stacked by invisible ones.
std::string edgesOf(const Diagram& diagram) {
    constexpr std::size_t stackHeight = 4;
    std::vector<unsigned> degrees(diagram.nodes.size());
    for (const DiagramEdge& edge : diagram.edges) {
        ++degrees[edge.from];
        ++degrees[edge.to];
    }
    std::string dot;
    std::vector<unsigned> leaves(diagram.nodes.size());
    for (const auto& [index, edge] : llvm::enumerate(diagram.edges)) {
        const bool isLong = degrees[edge.to] == 1 && ++leaves[edge.from] % 2 == 0;
        dot += llvm::formatv("  n{0} -> n{1} [id=e{2}, {3}{4}];\n", edge.from, edge.to, index,
                             attributesOf(edge), isLong ? ", minlen=2" : "");
    }
    std::size_t stacked = 0;
    std::size_t above = 0;
    for (const auto& [index, degree] : llvm::enumerate(degrees))
        if (degree == 0) {
            if (stacked++ % stackHeight != 0)
                dot += llvm::formatv("  n{0} -> n{1} [style=invis];\n", above, index);
            above = index;
        }
    return dot;
}

} // namespace

std::vector<std::string> DiagramNode::titleLines() const {
    constexpr std::size_t width = 20;
    return wrapName(title, [](llvm::StringRef line) { return line.size() <= width; }, 3);
}

std::string toDot(const Diagram& diagram, bool withLegend) {
    constexpr llvm::StringRef font = "fontname=\"DejaVu Sans,sans-serif\"";
    std::string dot = "digraph pgolens {\n";
    dot += llvm::formatv("  graph [{0}, fontsize={1}, nodesep=0.22, ranksep=0.26, pad=0.2];\n", font,
                         diagramTitleSize);
    dot += llvm::formatv("  node [{0}, fontsize={1}, fontcolor={2}, shape=box, style=\"filled,rounded\", "
                         "margin=\"0.1,0.07\", height=0.3];\n",
                         font, diagramTitleSize, colorOf(inkShade));
    dot += llvm::formatv("  edge [{0}, fontsize={1}, fontcolor={2}, arrowsize=0.8];\n", font,
                         diagramDetailSize, colorOf(mutedShade));
    if (withLegend) {
        std::vector<std::string> rows = {boldText(diagram.title), detailText(diagram.summary)};
        for (const std::string& line : diagram.key)
            rows.push_back(detailText(line));
        rows.emplace_back(" ");
        dot += "  graph [labelloc=t, labeljust=l, " + tableLabel(rows, "left") + "];\n";
    }
    for (const auto& [index, node] : llvm::enumerate(diagram.nodes))
        dot += llvm::formatv("  n{0} [id=n{0}, {1}];\n", index, attributesOf(node));
    return dot + edgesOf(diagram) + "}\n";
}

} // namespace pgolens
