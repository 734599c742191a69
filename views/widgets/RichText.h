#pragma once

#include "core/match/State.h"

#include <QString>

class QTextBrowser;

/// Pieces of rich text in the theme's colours. Each takes plain text, and escapes it.
namespace pgolens::rich {

QString bold(const QString& text);
QString muted(const QString& text);
/// A function's name: its scope muted, the rest bold.
QString functionName(const QString& name);
QString link(const QString& target, const QString& text);
/// The coloured glyph and the name.
QString state(State state);
/// A paragraph of pieces that are already rich text; nothing if `html` is empty.
QString block(const QString& html, int spaceAbove = 6);

/// A read-only view of rich text that leaves its links to `anchorClicked`.
QTextBrowser* browser(const QString& name);

} // namespace pgolens::rich
