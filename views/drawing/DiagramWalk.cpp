#include "views/drawing/DiagramWalk.h"

#include <numeric>

namespace pgolens {
namespace {

std::optional<std::uint32_t> alongWidestEdge(const Picture& picture, std::uint32_t node, bool upwards) {
    std::optional<std::uint32_t> best;
    std::pair<bool, double> bestRank;
    for (const DiagramEdge& edge : picture.diagram.edges) {
        const std::uint32_t other = upwards ? edge.from : edge.to;
        if ((upwards ? edge.to : edge.from) != node || other == node)
            continue;
        // An edge that closes a loop would lead the wrong way, and round in circles.
        const std::pair rank(picture.boxes[edge.from].top() < picture.boxes[edge.to].top(), edge.width);
        if (!best || rank > bestRank) {
            best = other;
            bestRank = rank;
        }
    }
    return best;
}

} // namespace

std::optional<std::uint32_t> walk(const Picture& picture, std::optional<std::uint32_t> node, int key) {
    if (picture.boxes.empty() ||
        !llvm::is_contained(
            {Qt::Key_Up, Qt::Key_Down, Qt::Key_Left, Qt::Key_Right, Qt::Key_Home, Qt::Key_End}, key))
        return std::nullopt;
    if (node && (key == Qt::Key_Up || key == Qt::Key_Down))
        return alongWidestEdge(picture, *node, key == Qt::Key_Up).value_or(*node);

    std::vector<std::uint32_t> order(picture.boxes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::uint32_t index) {
        return std::pair(qRound(picture.boxes[index].center().y()), picture.boxes[index].left());
    });
    if (key == Qt::Key_End)
        return order.back();
    if (!node || key == Qt::Key_Home)
        return order.front();
    const std::size_t place = std::ranges::find(order, *node) - order.begin();
    return order[(place + (key == Qt::Key_Right ? 1 : order.size() - 1)) % order.size()];
}

} // namespace pgolens
