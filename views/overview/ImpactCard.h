#pragma once

#include <QFrame>

class QLabel;
class QPushButton;

namespace pgolens {

class Explorer;
class ImpactRun;

/// What the losses cost, in a sentence, or the offer to measure that. It is hidden where nothing is lost, and
/// where nothing can be compiled.
class ImpactCard : public QFrame {
public:
    explicit ImpactCard(Explorer& explorer);

    void refresh();

private:
    Explorer& explorer_;
    ImpactRun& run_;
    QLabel* text_;
    QPushButton* button_;
};

} // namespace pgolens
