#pragma once

#include <cstddef>

/// Code beyond these is refused. Each is far above what compilers meet in practice.
namespace pgolens::limits {

constexpr std::size_t inlineDepth = 1'000;
constexpr std::size_t blocksOfFunction = 1'000'000;
/// Before compression.
constexpr std::size_t bytesOfUnitFacts = std::size_t{1} << 30;

} // namespace pgolens::limits
