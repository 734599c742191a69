#pragma once

#include "views/explorer/Explorer.h"
#include "views/widgets/Table.h"

namespace pgolens {

/// The decisions that no longer apply. It shows only while there are some.
class UnusedPanel : public Table {
public:
    explicit UnusedPanel(Explorer& explorer);

    void reload();

private:
    Explorer& explorer_;
    std::vector<DecisionKey> keys_;
};

} // namespace pgolens
