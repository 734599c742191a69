#pragma once

class QWidget;

namespace pgolens {

/// From now on, a control of `window` or of its dialogs that gets the focus by the keyboard has a ring around
/// it, unless its style shows the focus.
void showFocusRings(QWidget& window);

} // namespace pgolens
