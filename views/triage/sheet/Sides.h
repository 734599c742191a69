#pragma once

#include <array>
#include <cstdint>

namespace pgolens {

enum class Side : std::uint8_t { Trained, Today };
inline constexpr std::array bothSides = {Side::Trained, Side::Today};

constexpr Side opposite(Side side) {
    return side == Side::Trained ? Side::Today : Side::Trained;
}

template <typename T>
struct Sides {
    T trained = {};
    T today = {};

    T& operator[](Side side) { return side == Side::Trained ? trained : today; }
    const T& operator[](Side side) const { return side == Side::Trained ? trained : today; }
};

} // namespace pgolens
