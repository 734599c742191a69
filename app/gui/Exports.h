#pragma once

class QMenu;
class QWidget;

namespace pgolens {

class Explorer;

/// Adds the actions that export annotated IR, the repaired profile, a snapshot and the report.
/// Each is enabled while what is open allows it. Their dialogs open over `window`.
void addExportActions(QMenu& menu, QWidget* window, Explorer& explorer);

} // namespace pgolens
