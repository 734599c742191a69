#pragma once

#include "core/diagram/Layout.h"

#include <QPainterPath>

class QPainter;

namespace pgolens {

/// A diagram with its layout, in the form that is quick to draw.
struct Picture {
    Picture(Diagram diagram, const Layout& layout);

    struct Route {
        QPainterPath path;
        QPointF tip;
        QPointF labelCenter;
    };

    Diagram diagram;
    QRectF bounds;
    std::vector<QRectF> boxes;
    std::vector<Route> routes;
};

/// The parts of a picture that stand out. While there are any, the others fade.
struct Spotlight {
    std::vector<bool> nodes;
    std::vector<bool> edges;
};

/// Draws what lies in `visible`. The edges of `current` are drawn more strongly.
void drawPicture(QPainter& painter, const Picture& picture, const QRectF& visible, const Spotlight& spotlight,
                 std::optional<std::uint32_t> current);

/// Only boxes and thin lines, for the overview inset.
void drawOutline(QPainter& painter, const Picture& picture);

/// `path` in the edge's stroke, and its head from the end of `path` to `tip`.
void drawArrow(QPainter& painter, const QPainterPath& path, QPointF tip, const DiagramEdge& edge,
               const QColor& color);

} // namespace pgolens
