#pragma once

#include "core/diagram/Diagram.h"

#include <QWidget>

namespace pgolens {

/// A sample of what is drawn, and its meaning.
struct LegendEntry {
    QString text;
    /// Draws the sample; empty for text alone. It is called on each paint, so it can follow the theme.
    std::function<void(QPainter&, const QRectF&)> sample;
    int sampleWidth = 0;
    /// Before the sample, for the low end of a scale.
    QString lead;

    static LegendEntry state(State state);
    static LegendEntry border(State state);
    static LegendEntry scale(QString low, QString high, std::function<QColor(double)> colorAt);
    static LegendEntry line(QString text, Stroke stroke, ArrowHead head, Shade color = lineShade);
};

/// The scales that several views share.
LegendEntry heatScale(const QString& low, const QString& high);
LegendEntry changeScale();

/// The key below a drawing. Its entries wrap, and so do the words of one that is only text.
class Legend : public QWidget {
    Q_OBJECT
public:
    Legend();

    void setEntries(std::vector<LegendEntry> entries);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    /// Returns the height. With a painter it also draws.
    int flow(int width, QPainter* painter) const;

    std::vector<LegendEntry> entries_;
};

} // namespace pgolens
