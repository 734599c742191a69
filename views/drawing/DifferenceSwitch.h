#pragma once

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

private:
    Explorer& explorer_;
};

} // namespace pgolens
