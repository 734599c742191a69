#include "views/drawing/Legend.h"

#include "views/drawing/DiagramPainter.h"
#include "views/drawing/Drawing.h"
#include "views/text/Text.h"
#include "views/theme/Theme.h"

#include <QPaintEvent>
#include <QPainter>
#include <QResizeEvent>

namespace pgolens {
namespace {

constexpr int margin = 10;
constexpr int gap = 5;
constexpr int entryGap = 14;

LegendEntry swatch(State state, Shade fill) {
    const auto sample = [=](QPainter& painter, const QRectF& area) {
        painter.setPen(theme().state(state));
        painter.setBrush(theme().color(fill));
        painter.drawRoundedRect(area, 2, 2);
    };
    return {stateText(state), sample, 12};
}

} // namespace

LegendEntry LegendEntry::state(State state) {
    return swatch(state, wash(stateShade(state), 0.8));
}

LegendEntry LegendEntry::border(State state) {
    return swatch(state, paperShade);
}

LegendEntry LegendEntry::scale(QString low, QString high, std::function<QColor(double)> colorAt) {
    const auto sample = [colorAt = std::move(colorAt)](QPainter& painter, const QRectF& area) {
        QLinearGradient gradient(area.topLeft(), area.topRight());
        for (int step = 0; step <= 6; ++step)
            gradient.setColorAt(step / 6.0, colorAt(step / 6.0));
        painter.setPen(theme().border);
        painter.setBrush(gradient);
        painter.drawRoundedRect(area, 2, 2);
    };
    return {std::move(high), sample, 72, std::move(low)};
}

LegendEntry LegendEntry::line(QString text, Stroke stroke, ArrowHead head, Shade color) {
    const auto sample = [=](QPainter& painter, const QRectF& area) {
        const QPointF tip(area.right(), area.center().y());
        QPainterPath path(QPointF(area.left(), tip.y()));
        path.lineTo(tip - QPointF(9, 0));
        drawArrow(painter, path, tip, {.stroke = stroke, .head = head, .width = 1.5}, theme().color(color));
    };
    return {std::move(text), sample, 30};
}

LegendEntry heatScale(const QString& low, const QString& high) {
    return LegendEntry::scale(low, high, [](double level) { return theme().heat(level); });
}

LegendEntry changeScale() {
    return LegendEntry::scale(Legend::tr("colder in the second profile"), Legend::tr("hotter"),
                              [](double share) { return theme().difference(share * 2 - 1); });
}

Legend::Legend() {
    setAccessibleName(tr("Legend"));
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void Legend::setEntries(std::vector<LegendEntry> entries) {
    entries_ = std::move(entries);
    QStringList texts;
    for (const LegendEntry& entry : entries_)
        texts << (entry.lead.isEmpty() ? entry.text : tr("%1 to %2").arg(entry.lead, entry.text));
    setAccessibleDescription(texts.join("; "));
    setFixedHeight(flow(width(), nullptr));
    update();
}

void Legend::resizeEvent(QResizeEvent* /*event*/) {
    setFixedHeight(flow(width(), nullptr));
}

void Legend::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().window);
    painter.fillRect(0, 0, width(), 1, theme().border);
    painter.setRenderHint(QPainter::Antialiasing);
    flow(width(), &painter);
}

int Legend::flow(int width, QPainter* painter) const {
    const QFontMetrics metrics = fontMetrics();
    const int lineHeight = metrics.height() + 3;
    QPoint place(margin, 4);
    const auto makeRoom = [&](int needed) {
        if (place.x() > margin && place.x() + needed > width - margin)
            place = {margin, place.y() + lineHeight};
    };
    const auto write = [&](const QString& text, int after) {
        if (painter) {
            painter->setPen(theme().mutedText);
            painter->drawText(place.x(), place.y() + 2 + metrics.ascent(), text);
        }
        place.rx() += metrics.horizontalAdvance(text) + after;
    };
    for (const LegendEntry& entry : entries_) {
        makeRoom(metrics.horizontalAdvance(entry.lead + entry.text) + entry.sampleWidth + 2 * gap);
        if (!entry.lead.isEmpty())
            write(entry.lead, gap);
        if (entry.sample) {
            if (painter)
                entry.sample(*painter, QRectF(place.x() + 0.5, place.y() + lineHeight / 2.0 - 5.5,
                                              entry.sampleWidth, 11));
            place.rx() += entry.sampleWidth + gap;
        }
        for (const QString& word : entry.text.split(' ')) {
            makeRoom(metrics.horizontalAdvance(word));
            write(word + ' ', 0);
        }
        place.rx() += entryGap;
    }
    return place.y() + lineHeight + 3;
}

} // namespace pgolens
