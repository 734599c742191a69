#pragma once

#include "views/shell/Explorer.h"

namespace pgolens {

/// The folders for `findSource`: the user's source roots, then those of `program`, which may be null.
/// Safe in any thread.
std::vector<std::string> searchFolders(const QStringList& sourceRoots, const Program* program);

/// The program and arguments that show a line. In `command`, %f is the file, %l the line and %c the column.
QStringList editorArguments(const QString& command, const QString& path, const Position& position);

/// Opens the selection's source in the user's editor, or says why it cannot.
void openInEditor(Explorer& explorer, const Selection& selection);

/// The setting that holds the editor's command. Without it the desktop chooses a program.
inline constexpr const char* editorSetting = "editor";

} // namespace pgolens
