#include "core/heat/Treemap.h"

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

struct Divider {
    void divide(SourceId parent, std::size_t skipped, Area area, unsigned depth);

    const SourceTree& tree;
    const TreemapStyle& style;
    std::vector<Tile> tiles;
};

void Divider::divide(SourceId parent, std::size_t skipped, Area area, unsigned depth) {
    constexpr unsigned foldersWithHeaders = 2;
    const llvm::ArrayRef<SourceId> children = llvm::ArrayRef(tree[parent].children).drop_front(skipped);
    const auto sumOf = [&](llvm::ArrayRef<SourceId> nodes) {
        Amounts sum;
        for (const SourceId node : nodes)
            sum.add(tree[node].amounts);
        return sum;
    };
    const double scale =
        area.width * area.height / (skipped == 0 ? tree[parent].amounts : sumOf(children)).size;

    std::vector<double> sizes;
    for (const SourceId child : children) {
        const double size = tree[child].amounts.size * scale;
        // The first tiles may be smaller, so that a flat profile is more than one lump.
        if (size < (sizes.size() < 200 ? style.leastArea / 4 : style.leastArea))
            break;
        sizes.push_back(size);
    }
    const std::size_t count = sizes.size();
    const Amounts rest = sumOf(children.drop_front(count));
    if (count < children.size())
        sizes.push_back(rest.size * scale);

    for (const auto& [index, place] : llvm::enumerate(squarify(sizes, area))) {
        if (index == count) {
            tiles.push_back(
                {.node = parent, .area = place, .rest = children.size() - count, .amounts = rest});
            continue;
        }
        const SourceId child = children[index];
        Tile tile = {.node = child, .area = place, .amounts = tree[child].amounts};
        tile.isOpen = !tree[child].function && place.width >= 4.5 * style.headerHeight &&
                      place.height >= 3 * style.headerHeight;
        // Headers take room from the tiles, so deep folders go without. Files always have one.
        tile.hasHeader =
            tile.isOpen && (depth < foldersWithHeaders || tree[tree[child].children.front()].function);
        tiles.push_back(tile);
        if (tile.hasHeader)
            divide(child, 0,
                   {place.x + style.padding, place.y + style.headerHeight, place.width - 2 * style.padding,
                    place.height - style.headerHeight - style.padding},
                   depth + 1);
        else if (tile.isOpen)
            divide(child, 0, place, depth + 1);
    }
}

} // namespace

std::vector<Tile> layOutTreemap(const SourceTree& tree, SourceId root, Area area, const TreemapStyle& style,
                                std::size_t skipped) {
    Divider divider = {tree, style};
    if (area.width > 0 && area.height > 0 && skipped < tree[root].children.size())
        divider.divide(root, skipped, area, 0);
    return std::move(divider.tiles);
}

} // namespace pgolens
