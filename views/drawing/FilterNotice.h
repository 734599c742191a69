#pragma once

#include "views/explorer/Explorer.h"

#include <QFrame>

class QLabel;

namespace pgolens {

/// Says what the filter and the metric do to a view's figures, and offers to take them back. It shows only
/// while they do something.
class FilterNotice : public QFrame {
public:
    /// A brief one leaves out the patterns.
    FilterNotice(Explorer& explorer, bool isBrief);

private:
    void follow();

    Explorer& explorer_;
    bool isBrief_;
    QLabel* text_;
    Runner runner_;
};

} // namespace pgolens
