#pragma once

#include "core/compare/Difference.h"
#include "views/explorer/Explorer.h"

#include <QCheckBox>

namespace pgolens {

/// Chooses between colours by state and by the difference to the second profile. It shows only while there is
/// one. Differences are of whole profiles, so it is off under a filter or another metric.
class DifferenceSwitch : public QCheckBox {
    Q_OBJECT
public:
    explicit DifferenceSwitch(Explorer& explorer);

    /// The profile to colour by; null for none.
    std::shared_ptr<const Match> second() const;
    /// Work for another thread. It gives the difference of each function, or none without a `second`.
    std::function<std::vector<Difference>()> differences() const;

private:
    Explorer& explorer_;
};

} // namespace pgolens
