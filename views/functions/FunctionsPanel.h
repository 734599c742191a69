#pragma once

#include "views/shell/View.h"

namespace pgolens {

class Table;

/// Every function of the profile and of the code, by the weight that it loses.
class FunctionsPanel : public View {
public:
    explicit FunctionsPanel(Explorer& explorer);

    Table* table() const { return table_; }

protected:
    void refresh(Changes changes) override;

private:
    Table* table_;
};

} // namespace pgolens
