#pragma once

class QWidget;

namespace pgolens {

class Explorer;

/// Lets the user type parts of a name, and selects the function that they pick.
void showFunctionFinder(QWidget* window, Explorer& explorer);

} // namespace pgolens
