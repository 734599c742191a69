#include "views/drawing/DiagramPainter.h"

#include "views/drawing/Drawing.h"
#include "views/text/Text.h"
#include "views/theme/Theme.h"

#include <QPainter>

namespace pgolens {
namespace {

constexpr double fadedOpacity = 0.25;
/// Below this scale text is a smear, and only costs time.
constexpr double leastTextScale = 0.3;

QPointF pointOf(LayoutPoint point) {
    return {point.x, point.y};
}

QFont sized(QFont font, int size, bool isBold = false) {
    font.setPixelSize(size);
    font.setBold(isBold);
    // Hinted glyphs would change their width with the zoom.
    font.setHintingPreference(QFont::PreferNoHinting);
    return font;
}

/// Returns where its text goes.
QRectF drawShape(QPainter& painter, const DiagramNode& node, const QRectF& box) {
    painter.setPen(QPen(theme().color(node.border), node.borderWidth));
    painter.setBrush(theme().color(node.fill));
    if (node.shape == NodeShape::Box) {
        painter.drawRoundedRect(box, 6, 6);
        return box;
    }
    constexpr double lid = 11;
    const QRectF top(box.topLeft(), QSizeF(box.width(), lid));
    QPainterPath body;
    body.arcMoveTo(top, 0);
    body.arcTo(top, 0, 180);
    body.arcTo(top.translated(0, box.height() - lid), 180, 180);
    body.closeSubpath();
    painter.drawPath(body);
    painter.drawEllipse(top);
    return box.adjusted(0, lid, 0, -lid / 3);
}

void drawText(QPainter& painter, const DiagramNode& node, const QRectF& area) {
    constexpr double lineHeight = 13.5;
    const std::vector<std::string> title = node.titleLines();
    const std::size_t lines = title.size() + node.details.size() + (node.heading.empty() ? 0 : 1);
    QRectF line(area.left() + 3, area.center().y() - lineHeight * static_cast<double>(lines) / 2,
                area.width() - 6, lineHeight);
    const auto write = [&](const std::string& text, bool isTitle) {
        painter.setFont(sized(painter.font(), isTitle ? diagramTitleSize : diagramDetailSize, isTitle));
        painter.setPen(theme().color(isTitle ? inkShade : mix(mutedShade, inkShade, 0.6)));
        drawFitted(painter, line, toQt(text), Qt::AlignHCenter, Qt::ElideMiddle);
        line.translate(0, lineHeight);
    };
    if (!node.heading.empty())
        write(node.heading, false);
    for (const std::string& part : title)
        write(part, true);
    for (const std::string& detail : node.details)
        write(detail, false);
}

} // namespace

Picture::Picture(Diagram drawn, const Layout& layout)
    : diagram(std::move(drawn)), bounds(QPointF(), pointOf(layout.size)) {
    for (const NodePlace& place : layout.nodes)
        boxes.emplace_back(pointOf(place.center) - pointOf(place.size) / 2,
                           QSizeF(place.size.x, place.size.y));
    for (const EdgeRoute& edge : layout.edges) {
        QPainterPath path(edge.curve.empty() ? QPointF() : pointOf(edge.curve.front()));
        for (std::size_t index = 1; index + 2 < edge.curve.size(); index += 3)
            path.cubicTo(pointOf(edge.curve[index]), pointOf(edge.curve[index + 1]),
                         pointOf(edge.curve[index + 2]));
        routes.push_back({path, pointOf(edge.tip), pointOf(edge.labelCenter)});
    }
}

void drawArrow(QPainter& painter, const QPainterPath& path, QPointF tip, const DiagramEdge& edge,
               const QColor& color) {
    QPen pen(color, edge.width, Qt::SolidLine, edge.stroke == Stroke::Dotted ? Qt::RoundCap : Qt::FlatCap);
    if (edge.stroke == Stroke::Dashed)
        pen.setDashPattern({6 / edge.width + 0.5, 3.5 / edge.width});
    else if (edge.stroke == Stroke::Dotted)
        pen.setDashPattern({0.1, 2.5 / edge.width + 1.2});
    painter.strokePath(path, pen);

    const QPointF base = path.currentPosition();
    const QPointF middle = (base + tip) / 2;
    const QLineF normal = QLineF(base, tip).normalVector().unitVector();
    const QPointF side = (normal.p2() - normal.p1()) * (2.6 + edge.width * 0.45);
    painter.setPen(QPen(color, edge.head == ArrowHead::Diamond ? 1.4 : 0.8));
    painter.setBrush(edge.head == ArrowHead::Diamond ? theme().surface : color);
    if (edge.head == ArrowHead::Dot)
        painter.drawEllipse(middle, 3.6, 3.6);
    else if (edge.head == ArrowHead::Diamond)
        painter.drawPolygon(QPolygonF({base, middle + side, tip, middle - side}));
    else
        painter.drawPolygon(QPolygonF({base + side, tip, base - side}));
}

void drawPicture(QPainter& painter, const Picture& picture, const QRectF& visible, const Spotlight& spotlight,
                 std::optional<std::uint32_t> current) {
    const bool withText = painter.transform().m11() >= leastTextScale;
    const bool isLit = !spotlight.nodes.empty();
    painter.setFont(sized(painter.font(), diagramDetailSize));
    for (const auto& [index, edge, route] : llvm::enumerate(picture.diagram.edges, picture.routes)) {
        if (route.path.isEmpty() ||
            !route.path.controlPointRect().adjusted(-99, -20, 99, 20).intersects(visible))
            continue;
        const bool standsOut = isLit ? spotlight.edges[index] : edge.from == current || edge.to == current;
        painter.setOpacity(isLit && !standsOut ? fadedOpacity : 1);
        const bool isPlain = edge.color == lineShade;
        drawArrow(painter, route.path, route.tip, edge,
                  theme().color(standsOut && isPlain ? inkShade : edge.color));
        if (withText) {
            painter.setPen(theme().color(isPlain ? mutedShade : mix(edge.color, inkShade, 0.25)));
            painter.drawText(QRectF(route.labelCenter + QPointF(3, 0), QSizeF()),
                             Qt::AlignCenter | Qt::TextDontClip, toQt(edge.label));
        }
    }
    for (const auto& [index, node, box] : llvm::enumerate(picture.diagram.nodes, picture.boxes)) {
        if (!box.intersects(visible))
            continue;
        painter.setOpacity(isLit && !spotlight.nodes[index] ? fadedOpacity : 1);
        const QRectF textArea = drawShape(painter, node, box);
        if (withText)
            drawText(painter, node, textArea);
    }
    painter.setOpacity(1);
}

void drawOutline(QPainter& painter, const Picture& picture) {
    for (const Picture::Route& route : picture.routes)
        painter.strokePath(route.path, QPen(theme().border, 0));
    for (const auto& [node, box] : llvm::zip(picture.diagram.nodes, picture.boxes)) {
        painter.setPen(QPen(theme().color(mix(node.fill, node.border, 0.5)), 0));
        painter.setBrush(theme().color(node.fill));
        painter.drawRect(box);
    }
}

} // namespace pgolens
