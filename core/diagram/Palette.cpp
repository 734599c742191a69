#include "core/diagram/Palette.h"

#include "core/support/Format.h"

#include <llvm/ADT/ArrayRef.h>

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

/// The colour at `share` of the way through evenly spaced stops.
Shade ramp(llvm::ArrayRef<Shade> stops, double share) {
    const double place = (share > 0 ? std::min(share, 1.0) : 0) * static_cast<double>(stops.size() - 1);
    const std::size_t index = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    return mix(stops[index], stops[index + 1], place - static_cast<double>(index));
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
    constexpr std::array<Shade, 7> shades = {{{0x2b7bba, 0x56a8e8},
                                              {0x0f9d76, 0x35c49b},
                                              {0xc99700, 0xecd04a},
                                              {0xd5560b, 0xf2793a},
                                              {0xa8559b, 0xd48ac6},
                                              {0x8a94a3, 0x7d8796},
                                              {0x6f7f96, 0x93a3ba}}};
    return shades[static_cast<std::size_t>(state)];
}

Shade lossShade(double share) {
    return ramp({{0xc5dcf0, 0x2c4a66}, {0xf6d9a4, 0x7a6a45}, {0xee9a55, 0xc06a2c}, {0xcf4f0a, 0xf2793a}},
                share);
}

Shade heatShade(double heat) {
    return ramp({{0xfffcf0, 0x23262c}, {0xfee9a8, 0x4d4020}, {0xfdbb6f, 0x7d4a1a}, {0xf58156, 0xa63a22}},
                heat);
}

Shade changeShade(double change) {
    return ramp({{0x2b7bba, 0x56a8e8}, {0xeceff3, 0x363c47}, {0xd5560b, 0xf2793a}}, (change + 1) / 2);
}

double heatOf(std::uint64_t count, std::uint64_t highest) {
    return std::cbrt(std::min(shareOf(count, highest), 1.0));
}

} // namespace pgolens
