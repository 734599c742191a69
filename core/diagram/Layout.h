#pragma once

#include "core/diagram/Diagram.h"
#include "core/support/Job.h"

#include <llvm/Support/JSON.h>

#include <chrono>
#include <optional>

namespace pgolens {

inline constexpr std::chrono::seconds defaultLayoutLimit(30);

/// In points, from the top left.
struct LayoutPoint {
    double x = 0;
    double y = 0;
};

struct NodePlace {
    LayoutPoint center;
    LayoutPoint size;
};

struct EdgeRoute {
    /// A start, then three points for each cubic Bézier curve. The arrowhead runs from the last one to `tip`.
    std::vector<LayoutPoint> curve;
    LayoutPoint tip;
    LayoutPoint labelCenter;
};

/// Where the parts of a diagram go, in the diagram's order.
struct Layout {
    LayoutPoint size;
    std::vector<NodePlace> nodes;
    std::vector<EdgeRoute> edges;
};

llvm::json::Value toJSON(const Layout& layout);

/// Has Graphviz lay the diagram out, in a worker process that ends at the time limit or when `job` is
/// cancelled.
Expected<Layout> layOut(const Diagram& diagram, std::chrono::milliseconds timeLimit, const Job& job);

/// "svg", "png", "pdf" or "dot", by the extension of `path`.
Expected<std::string> diagramFormat(llvm::StringRef path);

/// Writes the diagram with its legend, in the format that `path` names. The bytes are the same on every run.
Error exportDiagram(const Diagram& diagram, const std::string& path, std::chrono::milliseconds timeLimit,
                    const Job& job);

} // namespace pgolens
