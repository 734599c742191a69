#pragma once

#include "core/load/CodeLoader.h"

class QWidget;

namespace pgolens {

class Explorer;

/// Whether the user has agreed before to run these databases with these programs.
bool areCommandsApproved(const CodeList& code);

/// Shows the commands, unless they are approved already, and remembers if the user agrees.
bool approveCommands(QWidget* parent, Explorer& explorer, const CodeList& code);

} // namespace pgolens
