#pragma once

#include "views/explorer/Explorer.h"

namespace pgolens {

/// Where a file of the debug information is today: at its own path (relative to the unit's `directory`), or
/// at the longest end of that path that exists under one of `roots`. Empty if nowhere. Safe in any thread.
QString findSource(const QString& file, const QString& directory, const QStringList& roots);

/// The user's source roots, then the folders of the open inputs and those above them.
QStringList searchRoots(const Explorer& explorer);

/// The program and arguments that show a line. In `command`, %f is the file, %l the line and %c the column.
QStringList editorArguments(const QString& command, const QString& path, const Position& position);

/// Opens the selection's source in the user's editor, or says why it cannot.
void openInEditor(Explorer& explorer, const Selection& selection);

/// The setting that holds the editor's command. Without it the desktop chooses a program.
inline constexpr const char* editorSetting = "editor";

} // namespace pgolens
