#pragma once

#include "views/explorer/Explorer.h"

class QWidget;

namespace pgolens {

/// Lets the user choose today's function for a record: the likeliest first, then all others.
/// It returns the name for `Decision::function`, or an empty one if the user cancels.
Name askForFunction(QWidget* parent, Explorer& explorer, const Proposal& proposal);

} // namespace pgolens
