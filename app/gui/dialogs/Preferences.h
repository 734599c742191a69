#pragma once

class QWidget;

namespace pgolens {

class Explorer;

/// Edits the editor's command and the source roots.
void showPreferences(QWidget* parent, Explorer& explorer);

} // namespace pgolens
