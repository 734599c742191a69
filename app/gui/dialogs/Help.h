#pragma once

class QMainWindow;
class QWidget;

namespace pgolens {

void showGlossary(QWidget* parent);
/// Lists the shortcuts of the window's menus, and the keys of tables.
void showShortcuts(QMainWindow* window);
void showAbout(QWidget* parent);

} // namespace pgolens
