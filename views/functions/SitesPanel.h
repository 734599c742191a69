#pragma once

#include "views/shell/View.h"

namespace pgolens {

class Table;

/// The selected function's sites, with their states and causes.
class SitesPanel : public View {
public:
    explicit SitesPanel(Explorer& explorer);

protected:
    void refresh(Changes changes) override;

private:
    Table* table_;
    FunctionId function_;
    Runner runner_;
};

} // namespace pgolens
