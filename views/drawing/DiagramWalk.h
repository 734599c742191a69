#pragma once

#include "views/drawing/DiagramPainter.h"

namespace pgolens {

/// Where a key leads from `node`; none for a key that leads nowhere. Up and Down follow the widest edge.
/// Left and Right go through all nodes in reading order, and Home and End go to its ends.
std::optional<std::uint32_t> walk(const Picture& picture, std::optional<std::uint32_t> node, int key);

} // namespace pgolens
