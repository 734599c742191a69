#include "core/graph/heat/Treemap.h"

#include <numeric>

namespace pgolens {
namespace {

/// Bruls, Huizing and van Wijk's squarified layout: a row grows while its worst aspect ratio improves.
std::vector<Area> squarify(llvm::ArrayRef<double> sizes, Area free) {
    std::vector<Area> areas;
    while (!sizes.empty()) {
        const bool isColumn = free.width >= free.height;
        const double side = std::max(std::min(free.width, free.height), 1e-9);
        double sum = 0;
        double least = sizes.front();
        double most = sizes.front();
        double worst = std::numeric_limits<double>::infinity();
        std::size_t count = 0;
        for (const double size : sizes) {
            least = std::min(least, size);
            most = std::max(most, size);
            const double square = (sum + size) * (sum + size) / (side * side);
            const double ratio = std::max(most / square, square / least);
            if (count > 0 && ratio > worst)
                break;
            worst = ratio;
            sum += size;
            ++count;
        }
        const double thickness = sum / side;
        double along = 0;
        for (const double size : sizes.take_front(count)) {
            const double length = size / thickness;
            areas.push_back(isColumn ? Area{free.x, free.y + along, thickness, length}
                                     : Area{free.x + along, free.y, length, thickness});
            along += length;
        }
        (isColumn ? free.x : free.y) += thickness;
        (isColumn ? free.width : free.height) -= thickness;
        sizes = sizes.drop_front(count);
    }
    return areas;
}

void divide(const SourceTree& tree, SourceId parent, Area area, const TreemapStyle& style,
            std::vector<Tile>& tiles) {
    const SourceNode& node = tree[parent];
    const auto weightOf = [&](SourceId id) { return static_cast<double>(tree[id].weights.total()); };
    // The sum of saturated weights is not the saturated sum.
    double whole = weightOf(parent);
    if (node.weights.total() == std::numeric_limits<std::uint64_t>::max())
        whole = std::transform_reduce(node.children.begin(), node.children.end(), 0.0, std::plus(), weightOf);
    const double scale = area.width * area.height / whole;

    std::vector<double> sizes;
    Weights drawn;
    for (const SourceId child : node.children) {
        // A few tiles are drawn however small they are, so that a flat profile is more than one lump.
        if (weightOf(child) * scale < (sizes.size() < 200 ? style.leastArea / 4 : style.leastArea))
            break;
        sizes.push_back(weightOf(child) * scale);
        drawn += tree[child].weights;
    }
    const std::size_t count = sizes.size();
    Weights rest;
    for (const State state : weightedStates)
        rest.add(state, node.weights[state] - drawn[state]);
    rest.add(State::Unknown, node.weights[State::Unknown] - drawn[State::Unknown]);
    if (count < node.children.size() && rest.total() > 0)
        sizes.push_back(static_cast<double>(rest.total()) * scale);

    for (const auto& [index, place] : llvm::enumerate(squarify(sizes, area))) {
        if (index == count) {
            tiles.push_back(
                {.node = parent, .area = place, .rest = node.children.size() - count, .weights = rest});
            continue;
        }
        const SourceId child = node.children[index];
        Tile tile = {.node = child, .area = place, .weights = tree[child].weights};
        tile.isOpen = !tree[child].function && place.width >= 3 * style.headerHeight &&
                      place.height >= 2.2 * style.headerHeight;
        tiles.push_back(tile);
        if (tile.isOpen)
            divide(tree, child,
                   {place.x + style.padding, place.y + style.headerHeight, place.width - 2 * style.padding,
                    place.height - style.headerHeight - style.padding},
                   style, tiles);
    }
}

} // namespace

std::vector<Tile> layOutTreemap(const SourceTree& tree, SourceId root, Area area, const TreemapStyle& style) {
    std::vector<Tile> tiles;
    if (area.width > 0 && area.height > 0 && !tree[root].children.empty())
        divide(tree, root, area, style, tiles);
    return tiles;
}

} // namespace pgolens
