#pragma once

#include <QString>

#include <vector>

namespace pgolens {

/// A logarithmic axis over whole decades. Zero, which profiles are full of, has a place before the first.
class LogAxis {
public:
    /// It starts at ten to the power of `firstDecade`, and reaches past `largest`.
    LogAxis(int firstDecade, double largest);

    /// From 0 to 1.
    double placeOf(double value) const;
    /// The inverse, to two significant digits.
    double valueAt(double place) const;
    /// 0 and powers of ten, at most about `room` of them.
    std::vector<double> ticks(int room) const;
    /// "0.01", "100", "10k"
    static QString label(double value);

private:
    int first_;
    int last_;
};

} // namespace pgolens
