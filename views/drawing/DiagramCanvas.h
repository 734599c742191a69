#pragma once

#include "views/drawing/DiagramPainter.h"

#include <QWidget>

namespace pgolens {

/// A picture that can be panned, zoomed and walked by keyboard, with an overview inset while part of it is
/// hidden.
class DiagramCanvas : public QWidget {
    Q_OBJECT
public:
    explicit DiagramCanvas(const QString& name);

    /// With `keepPlace` the zoom stays, and the new current node takes the place of the old one.
    /// Otherwise all of it is shown, or if that would be illegible, the part around the current node.
    void setPicture(std::shared_ptr<const Picture> picture, std::optional<std::uint32_t> current,
                    bool keepPlace);
    const std::shared_ptr<const Picture>& picture() const { return picture_; }
    /// Plain text, shown in place of a picture.
    void setMessage(const QString& message);

    std::optional<std::uint32_t> current() const { return current_; }
    /// Brings it into view, without a signal.
    void setCurrent(std::optional<std::uint32_t> node);
    const Spotlight& spotlight() const { return spotlight_; }
    void setSpotlight(Spotlight spotlight);

    double scale() const { return scale_; }
    /// Whether all of a picture would show at a size at which it can be read.
    bool fitsLegibly(const Picture& picture) const;
    void zoomBy(double factor);
    void fit();
    /// In the widget's coordinates. The inset is empty while the whole picture shows.
    QRectF boxOf(std::uint32_t node) const { return transform().mapRect(picture_->boxes[node]); }
    QRectF inset() const;

Q_SIGNALS:
    /// By mouse or keys.
    void nodeChosen(std::uint32_t node);
    /// Double click or Enter.
    void nodeActivated(std::uint32_t node);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    QTransform transform() const;
    double fittingScale(const Picture& picture) const;
    /// Puts the inset in the corner where it hides least.
    void placeInset();
    void frame();
    void moveTo(QPointF center);
    void zoomAt(QPointF anchor, double factor);
    void choose(std::uint32_t node);
    std::optional<std::uint32_t> nodeAt(QPointF point) const;
    QString toolTipAt(QPointF point) const;
    void drawInset(QPainter& painter) const;

    std::shared_ptr<const Picture> picture_;
    QString message_;
    Spotlight spotlight_;
    std::optional<std::uint32_t> current_;
    /// The point of the picture that is in the middle of the widget.
    QPointF center_;
    double scale_ = 1;
    /// Until the user pans or zooms, the picture follows the widget's size.
    bool isFramed_ = true;
    QPointF dragPoint_;
    bool dragsInset_ = false;
    Qt::Corner insetCorner_ = Qt::BottomRightCorner;
};

} // namespace pgolens
