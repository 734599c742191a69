#pragma once

#include "views/shell/View.h"

class QTextBrowser;

namespace pgolens {

/// Says why the selection is in its state, and what to do about it.
class WhyPanel : public View {
public:
    explicit WhyPanel(Explorer& explorer);

protected:
    void refresh(Changes changes) override;

private:
    QTextBrowser* text_;
};

} // namespace pgolens
