#pragma once

#include "views/shell/View.h"

namespace pgolens {

class Table;
struct FunctionRows;

/// Every function of the profile and of the code, by the weight that it loses.
class FunctionsPanel : public View {
public:
    explicit FunctionsPanel(Explorer& explorer);

    Table* table() const { return table_; }

protected:
    void refresh(Changes changes) override;

private:
    void showRows(std::shared_ptr<const FunctionRows> rows);
    void followSelection();

    Table* table_;
    std::shared_ptr<const FunctionRows> rows_;
    Runner runner_;
};

} // namespace pgolens
