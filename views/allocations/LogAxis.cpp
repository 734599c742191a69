#include "views/allocations/LogAxis.h"

#include <algorithm>
#include <cmath>

namespace pgolens {
namespace {

constexpr double zeroPlace = 0.03;
constexpr double firstPlace = 0.14;

} // namespace

LogAxis::LogAxis(int firstDecade, double largest)
    : first_(firstDecade),
      last_(static_cast<int>(std::ceil(std::log10(std::clamp(2 * largest, 1.0, 1e20))))) {}

double LogAxis::placeOf(double value) const {
    if (value <= 0)
        return zeroPlace;
    const double share = (std::log10(value) - first_) / (last_ - first_);
    return std::clamp(std::lerp(firstPlace, 1.0, share), (zeroPlace + firstPlace) / 2, 1.0);
}

double LogAxis::valueAt(double place) const {
    if (place < (zeroPlace + firstPlace) / 2)
        return 0;
    const double share = std::clamp((place - firstPlace) / (1 - firstPlace), 0.0, 1.0);
    return QString::number(std::pow(10, std::lerp(first_, last_, share)), 'g', 2).toDouble();
}

std::vector<double> LogAxis::ticks(int room) const {
    std::vector<double> values = {0};
    const int step = 1 + (last_ - first_) / std::max(1, room);
    for (int decade = first_; decade <= last_; decade += step)
        values.push_back(std::pow(10, decade));
    return values;
}

QString LogAxis::label(double value) {
    for (const auto& [factor, suffix] : {std::pair(1e9, 'G'), std::pair(1e6, 'M'), std::pair(1e3, 'k')})
        if (value >= factor)
            return QString::number(value / factor, 'g', 3) + suffix;
    return QString::number(value, 'g', 3);
}

} // namespace pgolens
