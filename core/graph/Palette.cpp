#include "core/graph/Palette.h"

#include "core/support/Format.h"

#include <algorithm>
#include <cmath>

namespace pgolens {
namespace {

std::uint32_t mixChannels(std::uint32_t from, std::uint32_t to, double share) {
    std::uint32_t result = 0;
    for (const unsigned shift : {0U, 8U, 16U})
        result |= std::lround(std::lerp(from >> shift & 0xff, to >> shift & 0xff, share)) << shift;
    return result;
}

Shade ramp(Shade low, Shade middle, Shade high, double share) {
    return share < 0.5 ? mix(low, middle, share * 2) : mix(middle, high, share * 2 - 1);
}

} // namespace

Shade mix(Shade from, Shade to, double share) {
    share = std::clamp(share, 0.0, 1.0);
    return {mixChannels(from.light, to.light, share), mixChannels(from.dark, to.dark, share)};
}

Shade wash(Shade color, double strength) {
    return {mix(paperShade, color, std::lerp(0.08, 0.55, strength)).light,
            mix(paperShade, color, std::lerp(0.10, 0.50, strength)).dark};
}

Shade stateShade(State state) {
    constexpr std::array<Shade, 7> shades = {{{0x0072b2, 0x56b4e9},
                                              {0x009e73, 0x2fc79b},
                                              {0xcc79a7, 0xe09ac1},
                                              {0xe69f00, 0xf0b232},
                                              {0xd55e00, 0xf2793a},
                                              {0x9aa3ae, 0x6f7884},
                                              {0x7d8794, 0x8b95a3}}};
    return shades[static_cast<std::size_t>(state)];
}

Shade lossShade(double share) {
    return ramp(stateShade(State::Matched), {0xe0c341, 0xd9c35a}, {0xd55e00, 0xf2793a}, share);
}

Shade heatShade(double heat) {
    return ramp({0xf7dc6f, 0x8a7a35}, {0xf39c12, 0xe08e1b}, {0xd7301f, 0xff5a45}, heat);
}

Shade changeShade(double change) {
    return ramp({0x2166ac, 0x4f9fe8}, {0xc4c9d0, 0x5d6570}, {0xd7301f, 0xff5a45}, (change + 1) / 2);
}

double heatOf(std::uint64_t count, std::uint64_t highest) {
    return std::cbrt(std::min(shareOf(count, highest), 1.0));
}

} // namespace pgolens
