#pragma once

class QMainWindow;

namespace pgolens {

class Explorer;
class InputWatcher;
class Opener;
class Workbench;

/// What the menus act on.
struct WindowParts {
    QMainWindow& window;
    Explorer& explorer;
    Opener& opener;
    InputWatcher& watcher;
    Workbench& workbench;
};

/// Fills the menu bar, with the views' own actions too, and gives the workbench its header.
void addMenus(const WindowParts& parts);

/// Applies the theme that the user chose last, or else the desktop's.
void applyChosenTheme(Explorer& explorer);

} // namespace pgolens
