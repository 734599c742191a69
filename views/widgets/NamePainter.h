#pragma once

#include <QRect>
#include <QString>

class QFontMetrics;
class QPainter;

namespace pgolens {

/// A demangled name in two parts: "std::vector<…>::" and "at".
struct SplitName {
    QString scope;
    QString own;
};

SplitName splitName(const QString& name);
/// Shortens a name to `width`. The outer scopes go first, since they tell least.
SplitName fitName(const QString& name, const QFontMetrics& metrics, int width);
/// Draws a name on one line, shortened as needed, with its scope muted.
void paintName(QPainter& painter, const QRect& area, const QString& name);

/// Takes out the middle, but never a digit of the line in "file.c:1234:5", which would then read as another.
QString shortenLabel(const QFontMetrics& metrics, const QString& label, int width);

} // namespace pgolens
