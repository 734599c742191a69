#pragma once

#include <cstddef>

namespace pgolens {

/// No loaded sample profile nests inlinees deeper, so code may recurse over them.
inline constexpr std::size_t maxProfileInlineDepth = 512;
/// No loaded profile has a calling context or an allocation stack of more frames.
inline constexpr std::size_t maxContextLength = 4096;

} // namespace pgolens
