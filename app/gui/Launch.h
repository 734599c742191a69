#pragma once

#include "app/gui/Arguments.h"

namespace pgolens {

/// Opens the window as the arguments say, and runs until it closes or its screenshot is saved.
/// The result is the exit status.
int runWindow(const Arguments& arguments);

} // namespace pgolens
