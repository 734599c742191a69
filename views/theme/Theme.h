#pragma once

#include "core/diagram/Palette.h"

#include <QColor>
#include <QFont>
#include <QString>

namespace pgolens {

/// The colours of the window. Those that carry meaning stay apart under every common colour blindness.
struct Theme {
    bool isDark = false;
    /// Behind panels and bars.
    QColor window;
    /// Behind content: tables, code, graphs.
    QColor surface;
    QColor border;
    QColor text;
    QColor mutedText;
    /// Links, focus and the outline of what is selected.
    QColor accent;
    /// Behind selected `text`.
    QColor selection;

    QColor color(Shade shade) const;
    /// For fills, lines and glyphs. Show `stateGlyph` or the state's name with it.
    QColor state(State state) const;
    /// A fill from cold (0) to hot (1). `text` is readable on all of it.
    QColor heat(double level) const;
    /// A fill for the share of weight that is lost, from 0 to 1. Use `textOn`.
    QColor loss(double share) const;
    /// A fill from much colder (-1) over unchanged (0) to much hotter (1). Use `textOn`.
    QColor difference(double change) const;
    /// `base` faded into the surface, so that `text` is readable on it.
    QColor tint(const QColor& base) const;
};

/// The theme in force. Only for the UI thread; a copy may go anywhere.
const Theme& theme();
const Theme& lightTheme();
/// Styles the application. `Explorer::setDarkTheme` calls it, and tells the views.
void applyTheme(bool dark);

/// One character that tells the state without its colour.
QString stateGlyph(State state);
/// Black or white, whichever is more readable on `fill`.
QColor textOn(const QColor& fill);
/// `from` at 0, `to` at 1.
QColor blend(const QColor& from, const QColor& to, double share);
QFont codeFont();

} // namespace pgolens
