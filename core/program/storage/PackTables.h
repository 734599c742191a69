#pragma once

#include <cstddef>
#include <cstdint>

namespace pgolens {

/// The tables of a pack, in their stored order. A function has the same row in the three that describe it.
enum class PackTable : std::uint8_t { Names, Summaries, Links, Bodies, Units };

constexpr std::size_t packTableCount = 5;
/// A pack starts with the checksum of all that follows.
constexpr std::size_t packChecksumSize = 8;

} // namespace pgolens
