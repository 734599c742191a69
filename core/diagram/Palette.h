#pragma once

#include "core/match/State.h"

#include <cstdint>

namespace pgolens {

/// One colour, as 0xRRGGBB for a light and for a dark background.
struct Shade {
    std::uint32_t light = 0;
    std::uint32_t dark = 0;
    bool operator==(const Shade&) const = default;
};

inline constexpr Shade paperShade = {0xffffff, 0x181b21};
inline constexpr Shade inkShade = {0x1c2330, 0xe4e8ef};
inline constexpr Shade mutedShade = {0x424b59, 0xc3cad5};
inline constexpr Shade lineShade = {0x7d8794, 0x8b95a3};

/// `from`, moved towards `to` by a share from 0 to 1.
Shade mix(Shade from, Shade to, double share);
/// A fill in the colour's hue on which `inkShade` is legible, for a strength from 0 to 1.
Shade wash(Shade color, double strength);

/// After Okabe and Ito's palette, which stays apart under every common colour blindness.
Shade stateShade(State state);
/// A fill for the share of weight that is lost, from 0 to 1.
Shade lossShade(double share);
/// A fill from cold (0) to hot (1), on which `inkShade` is legible.
Shade heatShade(double heat);
/// From -1 (all of its weight is gone) over grey to 1 (all of it is new).
Shade changeShade(double change);

/// A count's heat from 0 to 1 beside the highest one. Counts span many magnitudes, so it is not linear.
double heatOf(std::uint64_t count, std::uint64_t highest);

} // namespace pgolens
