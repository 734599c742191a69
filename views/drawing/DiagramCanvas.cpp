#include "views/drawing/DiagramCanvas.h"

#include "views/drawing/DiagramWalk.h"
#include "views/drawing/Drawing.h"
#include "views/text/Text.h"
#include "views/theme/Theme.h"

#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>

namespace pgolens {
namespace {

constexpr double margin = 14;
constexpr double leastLegibleScale = 0.74;
constexpr double readingScale = 0.88;
constexpr double largestFittingScale = 1.15;
constexpr double largestScale = 4;

} // namespace

DiagramCanvas::DiagramCanvas(const QString& name) {
    setObjectName(name);
    setAccessibleName(name);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(120, 80);
}

void DiagramCanvas::setPicture(std::shared_ptr<const Picture> picture, std::optional<std::uint32_t> current,
                               bool keepPlace) {
    keepPlace = keepPlace && picture_ && !isFramed_;
    if (keepPlace && current && current_)
        center_ += picture->boxes[*current].center() - picture_->boxes[*current_].center();
    picture_ = std::move(picture);
    current_ = current;
    spotlight_ = {};
    keepPlace ? moveTo(center_) : frame();
    setCurrent(current);
}

void DiagramCanvas::setMessage(const QString& message) {
    picture_.reset();
    current_.reset();
    message_ = message;
    announce(this, message);
    update();
}

void DiagramCanvas::setCurrent(std::optional<std::uint32_t> node) {
    current_ = node;
    announce(this, toQt(node ? picture_->diagram.nodes[*node].tooltip : picture_->diagram.summary));
    if (node && !QRectF(rect()).contains(boxOf(*node)))
        moveTo(picture_->boxes[*node].center());
    if (node && inset().intersects(boxOf(*node)))
        placeInset();
    update();
}

void DiagramCanvas::setSpotlight(Spotlight spotlight) {
    spotlight_ = std::move(spotlight);
    update();
}

QTransform DiagramCanvas::transform() const {
    return QTransform::fromTranslate(width() / 2.0, height() / 2.0)
        .scale(scale_, scale_)
        .translate(-center_.x(), -center_.y());
}

double DiagramCanvas::fittingScale(const Picture& picture) const {
    return std::min({(width() - 2 * margin) / picture.bounds.width(),
                     (height() - 2 * margin) / picture.bounds.height(), largestFittingScale});
}

bool DiagramCanvas::fitsLegibly(const Picture& picture) const {
    return fittingScale(picture) >= leastLegibleScale;
}

void DiagramCanvas::placeInset() {
    std::pair least(std::numeric_limits<double>::infinity(), insetCorner_);
    for (const Qt::Corner corner :
         {insetCorner_, Qt::BottomRightCorner, Qt::BottomLeftCorner, Qt::TopRightCorner, Qt::TopLeftCorner}) {
        insetCorner_ = corner;
        double hidden = 0;
        for (std::uint32_t node = 0; node < picture_->boxes.size(); ++node)
            if (inset().intersects(boxOf(node)))
                hidden += node == current_ ? 100 : 1;
        if (hidden < least.first)
            least = {hidden, corner};
    }
    insetCorner_ = least.second;
}

void DiagramCanvas::frame() {
    scale_ = fitsLegibly(*picture_) ? fittingScale(*picture_) : readingScale;
    moveTo(picture_->boxes.empty() ? QPointF()
                                   : picture_->boxes[current_.value_or(picture_->diagram.landmark)].center());
    isFramed_ = true;
    placeInset();
}

void DiagramCanvas::fit() {
    if (picture_)
        zoomBy(fittingScale(*picture_) / scale_);
}

void DiagramCanvas::moveTo(QPointF center) {
    const auto keepInside = [&](double wanted, double length, int room) {
        const double reach = (room / 2.0 - margin) / scale_;
        return 2 * reach >= length ? length / 2 : std::clamp(wanted, reach, length - reach);
    };
    center_ = {keepInside(center.x(), picture_->bounds.width(), width()),
               keepInside(center.y(), picture_->bounds.height(), height())};
    update();
}

void DiagramCanvas::zoomBy(double factor) {
    const bool showsCurrent = current_ && QRectF(rect()).contains(boxOf(*current_).center());
    zoomAt(showsCurrent ? boxOf(*current_).center() : QRectF(rect()).center(), factor);
}

void DiagramCanvas::zoomAt(QPointF anchor, double factor) {
    if (!picture_)
        return;
    const QPointF fixed = transform().inverted().map(anchor);
    scale_ = std::clamp(scale_ * factor, std::min(fittingScale(*picture_), 0.5), largestScale);
    isFramed_ = false;
    moveTo(fixed - (anchor - QRectF(rect()).center()) / scale_);
}

QRectF DiagramCanvas::inset() const {
    if (!picture_ || QRectF(rect()).contains(transform().mapRect(picture_->bounds)) ||
        picture_->boxes.empty())
        return {};
    const QSizeF room(std::min(170.0, width() / 4.5), std::min(140.0, height() / 5.0));
    const QSizeF size = picture_->bounds.size().scaled(room, Qt::KeepAspectRatio).expandedTo({24, 24});
    const bool isRight = insetCorner_ == Qt::TopRightCorner || insetCorner_ == Qt::BottomRightCorner;
    const bool isTop = insetCorner_ == Qt::TopLeftCorner || insetCorner_ == Qt::TopRightCorner;
    return {QPointF(isRight ? width() - size.width() - 12 : 12, isTop ? 12 : height() - size.height() - 12),
            size};
}

void DiagramCanvas::drawInset(QPainter& painter) const {
    const QRectF area = inset();
    painter.setPen(theme().color(lineShade));
    painter.setBrush(theme().window);
    painter.drawRoundedRect(area.adjusted(-4.5, -4.5, 4.5, 4.5), 4, 4);
    QTransform toInset = QTransform::fromTranslate(area.left(), area.top());
    toInset.scale(area.width() / picture_->bounds.width(), area.height() / picture_->bounds.height());
    painter.setTransform(toInset);
    drawOutline(painter, *picture_);
    painter.resetTransform();
    QColor veil = theme().accent;
    veil.setAlphaF(0.12F);
    painter.setPen(QPen(theme().accent, 1.2));
    painter.setBrush(veil);
    painter.drawRect((transform().inverted() * toInset).mapRect(QRectF(rect())) &
                     area.adjusted(-2, -2, 2, 2));
}

void DiagramCanvas::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().surface);
    if (!picture_) {
        painter.setPen(theme().mutedText);
        painter.drawText(rect().adjusted(24, 0, -24, 0), Qt::AlignCenter | Qt::TextWordWrap, message_);
        return;
    }
    painter.setRenderHint(QPainter::Antialiasing);
    // Beneath the picture, so that it hides no arrowhead.
    if (current_)
        drawCursor(painter, boxOf(*current_).adjusted(-3.5, -3.5, 3.5, 3.5), hasFocus(), 6 * scale_ + 3);
    painter.setTransform(transform());
    drawPicture(painter, *picture_, transform().inverted().mapRect(QRectF(rect())), spotlight_, current_);
    painter.resetTransform();

    if (!inset().isEmpty())
        drawInset(painter);
}

void DiagramCanvas::resizeEvent(QResizeEvent* /*event*/) {
    if (picture_)
        isFramed_ ? frame() : moveTo(center_);
}

std::optional<std::uint32_t> DiagramCanvas::nodeAt(QPointF point) const {
    for (std::uint32_t node = 0; picture_ && node < picture_->boxes.size(); ++node)
        if (boxOf(node).contains(point) && !inset().contains(point))
            return node;
    return std::nullopt;
}

QString DiagramCanvas::toolTipAt(QPointF point) const {
    if (const std::optional<std::uint32_t> node = nodeAt(point))
        return toolTipFromLines(toQt(picture_->diagram.nodes[*node].tooltip));
    const QPointF place = transform().inverted().map(point);
    QPainterPathStroker stroker;
    stroker.setWidth(10);
    for (const auto& [edge, route] : llvm::zip(picture_->diagram.edges, picture_->routes))
        if ((!edge.label.empty() && QLineF(route.labelCenter, place).length() < 14) ||
            (route.path.controlPointRect().adjusted(-5, -5, 5, 5).contains(place) &&
             stroker.createStroke(route.path).contains(place)))
            return toolTipFromLines(toQt(edge.tooltip));
    return {};
}

bool DiagramCanvas::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip || !picture_)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), toolTipAt(help->pos()), this);
    return true;
}

void DiagramCanvas::choose(std::uint32_t node) {
    setCurrent(node);
    Q_EMIT nodeChosen(node);
}

void DiagramCanvas::keyPressEvent(QKeyEvent* event) {
    if (!picture_ || event->modifiers().testAnyFlags(Qt::AltModifier | Qt::ControlModifier))
        return QWidget::keyPressEvent(event);
    if (const std::optional<std::uint32_t> next = walk(*picture_, current_, event->key())) {
        choose(*next);
    } else if (current_ && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
        Q_EMIT nodeActivated(*current_);
    } else if (event->key() == Qt::Key_PageUp || event->key() == Qt::Key_PageDown) {
        isFramed_ = false;
        moveTo(center_ + QPointF(0, (event->key() == Qt::Key_PageUp ? -0.8 : 0.8) * height() / scale_));
    } else {
        QWidget::keyPressEvent(event);
    }
}

void DiagramCanvas::mousePressEvent(QMouseEvent* event) {
    dragPoint_ = event->position();
    dragsInset_ = inset().contains(dragPoint_);
    if (dragsInset_) {
        mouseMoveEvent(event);
    } else if (const std::optional<std::uint32_t> node = nodeAt(dragPoint_)) {
        // The node must stay under the pointer, for a second click.
        const QPointF center = center_;
        choose(*node);
        moveTo(center);
    }
}

void DiagramCanvas::mouseMoveEvent(QMouseEvent* event) {
    if (!picture_ || !event->buttons().testFlag(Qt::LeftButton))
        return;
    isFramed_ = false;
    const QPointF point = event->position();
    if (const QRectF area = inset(); dragsInset_ && !area.isEmpty())
        moveTo({(point.x() - area.left()) / area.width() * picture_->bounds.width(),
                (point.y() - area.top()) / area.height() * picture_->bounds.height()});
    else
        moveTo(center_ - (point - dragPoint_) / scale_);
    dragPoint_ = point;
}

void DiagramCanvas::mouseDoubleClickEvent(QMouseEvent* event) {
    if (const std::optional<std::uint32_t> node = nodeAt(event->position())) {
        choose(*node);
        Q_EMIT nodeActivated(*node);
    }
}

void DiagramCanvas::wheelEvent(QWheelEvent* event) {
    if (event->modifiers().testFlag(Qt::ControlModifier)) {
        zoomAt(event->position(), std::pow(1.0015, event->angleDelta().y()));
    } else if (picture_) {
        const bool sideways = event->modifiers().testFlag(Qt::ShiftModifier);
        isFramed_ = false;
        moveTo(center_ -
               QPointF(sideways ? event->angleDelta().transposed() : event->angleDelta()) * 0.7 / scale_);
    }
}

} // namespace pgolens
