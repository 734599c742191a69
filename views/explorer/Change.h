#pragma once

#include <QFlags>

#include <cstdint>

namespace pgolens {

/// What has changed in the `Explorer`.
enum class Change : std::uint8_t {
    /// Another profile is shown, or the same one was loaded again: earlier ids mean nothing now.
    /// It comes with `Match` and `Selection`.
    Profile = 1,
    /// There is a new analysis. Without `Profile` it follows decisions or thresholds, and ids stay valid.
    Match = 2,
    Selection = 4,
    /// Template arguments were folded or unfolded.
    Names = 8,
    Theme = 16,
    Comparison = 32,
    SourceRoots = 64,
    /// The filter or the metric. `Explorer::filtered` is new after this, and after `Match`.
    Exploration = 128,
};
Q_DECLARE_FLAGS(Changes, Change)

inline constexpr Changes allChanges = Changes::fromInt(255);

} // namespace pgolens

// Outside the namespace, where they would hide Qt's operators for its own flags.
Q_DECLARE_OPERATORS_FOR_FLAGS(pgolens::Changes)
