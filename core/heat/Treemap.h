#pragma once

#include "core/heat/SourceTree.h"

namespace pgolens {

struct Area {
    double x = 0;
    double y = 0;
    double width = 0;
    double height = 0;
};

struct Tile {
    SourceId node;
    Area area;
    /// Its children follow it.
    bool isOpen = false;
    /// They lie below a header of `TreemapStyle::headerHeight`.
    bool hasHeader = false;
    /// If not 0, the tile stands for this many of the lightest children of `node`, which are too small to
    /// draw.
    std::size_t rest = 0;
    Amounts amounts;
};

struct TreemapStyle {
    double headerHeight = 18;
    /// Between a folder's edge and its children.
    double padding = 2;
    double leastArea = 80;
};

/// Divides `area` among what `root` holds, in tiles that are near to squares. Parents come before their
/// children. The number of tiles is bounded by the area, not by the tree. The `skipped` largest children of
/// `root` are left out, which makes room for the small ones.
std::vector<Tile> layOutTreemap(const SourceTree& tree, SourceId root, Area area, const TreemapStyle& style,
                                std::size_t skipped = 0);

} // namespace pgolens
