#pragma once

#include <cstdint>

namespace pgolens {

/// The same on every run and machine. Snapshots hold digests that are made with it.
inline std::uint64_t mixHash(std::uint64_t seed, std::uint64_t value) {
    const std::uint64_t mixed = (seed ^ (value + 0x9e3779b97f4a7c15)) * 0xbf58476d1ce4e5b9;
    return mixed ^ (mixed >> 29);
}

} // namespace pgolens
