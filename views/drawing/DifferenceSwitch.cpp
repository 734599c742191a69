#include "views/drawing/DifferenceSwitch.h"

#include "views/text/Text.h"

namespace pgolens {

DifferenceSwitch::DifferenceSwitch(Explorer& explorer) : QCheckBox(tr("Difference")), explorer_(explorer) {
    setObjectName("difference");
    setToolTip(pgolens::toolTip(
        {}, {tr("Colour by how each share changes in the second profile of the Compare view")}));
    setChecked(true);
    hide();
    connect(&explorer, &Explorer::changed, this, [this] { setVisible(explorer_.comparison() != nullptr); });
}

} // namespace pgolens
