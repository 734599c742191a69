#pragma once

#include "core/diagram/Palette.h"

#include <string>
#include <vector>

namespace pgolens {

/// Sizes of text in a diagram, in points.
inline constexpr int diagramTitleSize = 12;
inline constexpr int diagramDetailSize = 11;

enum class NodeShape : std::uint8_t { Box, Cylinder };
enum class Stroke : std::uint8_t { Solid, Dashed, Dotted };
enum class ArrowHead : std::uint8_t { Triangle, Diamond, Dot };

/// All text in a diagram is plain.
struct DiagramNode {
    /// A small line above the title; may be empty.
    std::string heading;
    std::string title;
    std::vector<std::string> details;
    std::string tooltip;
    NodeShape shape = NodeShape::Box;
    Shade fill = paperShade;
    Shade border = lineShade;
    double borderWidth = 1;

    /// Long titles wrap, since wide nodes make a graph too wide for any screen.
    std::vector<std::string> titleLines() const;
};

struct DiagramEdge {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    std::string label;
    std::string tooltip;
    Stroke stroke = Stroke::Solid;
    ArrowHead head = ArrowHead::Triangle;
    Shade color = lineShade;
    double width = 1;
};

/// A graph as it is to be drawn, by Graphviz or by the window.
struct Diagram {
    std::string title;
    std::vector<DiagramNode> nodes;
    std::vector<DiagramEdge> edges;
    /// The node to show first where not all of them fit.
    std::uint32_t landmark = 0;
    /// What is shown, and what was left out.
    std::string summary;
    /// What the lines and colours mean, for a picture that stands alone.
    std::vector<std::string> key;
};

/// The diagram in Graphviz's language, on a light background.
std::string toDot(const Diagram& diagram, bool withLegend);

} // namespace pgolens
