#pragma once

class QAction;
class QWidget;

namespace pgolens {

class Explorer;

/// The menu action that opens the dialog for merging profiles.
QAction* mergeAction(QWidget* parent, Explorer& explorer);

} // namespace pgolens
