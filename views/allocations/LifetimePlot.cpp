#include "views/allocations/LifetimePlot.h"

#include "core/match/memory/Askers.h"
#include "core/support/Format.h"
#include "views/allocations/AllocationColumns.h"
#include "views/models/MatchColumns.h"
#include "views/text/Text.h"
#include "views/theme/Theme.h"

#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>

#include <set>

namespace pgolens {
namespace {

constexpr int firstLifetimeDecade = -3;
constexpr int firstDensityDecade = -2;
constexpr double reach = 6;

PlotPoint pointOf(const Match& match, AllocationId id) {
    const AllocationInfo& info = match[id].info;
    return {id, meanLifetime(info), meanDensity(info), info[MemField::TotalSize]};
}

QColor coldColor() {
    return theme().difference(-1);
}

} // namespace

std::vector<PlotPoint> plotPoints(const Match& match, llvm::ArrayRef<AllocationId> contexts) {
    std::vector<PlotPoint> points;
    for (const AllocationId context : contexts)
        points.push_back(pointOf(match, context));
    llvm::stable_sort(points,
                      [](const PlotPoint& left, const PlotPoint& right) { return left.bytes > right.bytes; });
    // A grid of a few pixels bounds the cost of painting, whatever the number of contexts.
    const int cellsPerDecade = points.size() > 2000 ? 6 : 40;
    const auto cell = [cellsPerDecade](double value) {
        return std::lround(std::log10(std::max(value, 1e-4)) * cellsPerDecade);
    };
    std::set<std::pair<long, long>> taken;
    std::erase_if(points, [&](const PlotPoint& point) {
        return !taken.emplace(cell(point.lifetime), cell(point.density)).second;
    });
    return points;
}

LifetimePlot::LifetimePlot() {
    setObjectName("Lifetime plot");
    setAccessibleName(tr("Lifetime against access density"));
    setAccessibleDescription(tr("The arrow keys move the cold thresholds."));
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumSize(220, 140);
}

void LifetimePlot::setPoints(std::shared_ptr<const Match> match, std::vector<PlotPoint> points) {
    match_ = std::move(match);
    points_ = std::move(points);
    fitAxes();
}

void LifetimePlot::setThresholds(double lifetime, double density) {
    coldLifetime_ = lifetime;
    coldDensity_ = density;
    fitAxes();
}

void LifetimePlot::setSelected(AllocationId context) {
    selected_ = context;
    update();
}

void LifetimePlot::fitAxes() {
    update();
    if (dragged_)
        return;
    // Half, so that a threshold at the end of its axis does not extend it.
    double lifetime = std::max(coldLifetime_ / 2, MatchOptions().coldLifetime);
    double density = std::max(coldDensity_ / 2, 1.0);
    for (const PlotPoint& point : points_) {
        lifetime = std::max(lifetime, point.lifetime);
        density = std::max(density, point.density);
    }
    lifetimes_ = {firstLifetimeDecade, lifetime};
    densities_ = {firstDensityDecade, density};
}

QRectF LifetimePlot::area() const {
    const int line = fontMetrics().height();
    return QRectF(rect()).adjusted(line + fontMetrics().horizontalAdvance("100M") + 14, 8, -16,
                                   -(2 * line + 10));
}

QPointF LifetimePlot::pixelOf(double lifetime, double density) const {
    const QRectF box = area();
    return {box.left() + lifetimes_.placeOf(lifetime) * box.width(),
            box.bottom() - densities_.placeOf(density) * box.height()};
}

void LifetimePlot::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().surface);
    paintAxes(painter);
    painter.setRenderHint(QPainter::Antialiasing);
    paintThresholds(painter);
    paintPoints(painter);
}

void LifetimePlot::paintAxes(QPainter& painter) const {
    const QRectF box = area();
    const int line = fontMetrics().height();
    const QColor grid = blend(theme().surface, theme().border, 0.5);
    for (const double tick : lifetimes_.ticks(static_cast<int>(box.width() / (3.5 * line)))) {
        const double x = pixelOf(tick, 0).x();
        painter.fillRect(QRectF(x, box.top(), 1, box.height()), grid);
        painter.setPen(theme().mutedText);
        painter.drawText(QRectF(x - 40, box.bottom() + 3, 80, line), Qt::AlignCenter, LogAxis::label(tick));
    }
    for (const double tick : densities_.ticks(static_cast<int>(box.height() / (1.7 * line)))) {
        const double y = pixelOf(0, tick).y();
        painter.fillRect(QRectF(box.left(), y, box.width(), 1), grid);
        painter.drawText(QRectF(0, y - line / 2.0, box.left() - 5, line), Qt::AlignRight,
                         LogAxis::label(tick));
    }
    painter.drawText(QRectF(box.left(), box.bottom() + line + 5, box.width(), line), Qt::AlignCenter,
                     tr("mean lifetime, in seconds"));
    painter.save();
    painter.translate(6, box.bottom());
    painter.rotate(-90);
    painter.drawText(QRectF(0, 0, box.height(), line), Qt::AlignCenter, tr("access density"));
    painter.restore();
    painter.setPen(hasFocus() ? theme().accent : theme().border);
    painter.drawRect(box);
}

void LifetimePlot::paintThresholds(QPainter& painter) const {
    const QRectF box = area();
    const QPointF corner = pixelOf(coldLifetime_, coldDensity_);
    painter.fillRect(QRectF(corner, box.bottomRight()), theme().tint(coldColor()));
    painter.setPen(QPen(coldColor(), 1.5, Qt::DashLine));
    painter.drawLine(QLineF(corner.x(), box.top(), corner.x(), box.bottom()));
    painter.drawLine(QLineF(box.left(), corner.y(), box.right(), corner.y()));
    painter.setPen(QPen(coldColor(), 1.5));
    painter.setBrush(theme().surface);
    painter.drawRoundedRect(QRectF(corner.x() - 3.5, box.top() - 4, 7, 16), 3, 3);
    painter.drawRoundedRect(QRectF(box.right() - 6, corner.y() - 3.5, 16, 7), 3, 3);
}

void LifetimePlot::paintPoints(QPainter& painter) const {
    for (const PlotPoint& point : points_) {
        const bool isCold = point.lifetime >= coldLifetime_ && point.density < coldDensity_;
        const double radius = 2.5 + 6.5 * std::sqrt(shareOf(point.bytes, points_.front().bytes));
        const QPointF center = pixelOf(point.lifetime, point.density);
        QColor color = isCold ? coldColor() : theme().mutedText;
        painter.setPen(color);
        color.setAlphaF(isCold ? 0.75F : 0.35F);
        painter.setBrush(color);
        if (isCold)
            painter.drawRect(QRectF(center - QPointF(radius, radius), QSizeF(2 * radius, 2 * radius)));
        else
            painter.drawEllipse(center, radius, radius);
    }
    if (match_ && selected_ && selected_.index() < match_->allocations.size()) {
        const PlotPoint point = pointOf(*match_, selected_);
        painter.setPen(QPen(theme().text, 1.5));
        painter.setBrush(Qt::NoBrush);
        painter.drawEllipse(pixelOf(point.lifetime, point.density), 13, 13);
    }
}

Qt::Orientations LifetimePlot::gripAt(QPointF pixel) const {
    const QPointF offset = pixel - pixelOf(coldLifetime_, coldDensity_);
    Qt::Orientations grip;
    grip.setFlag(Qt::Horizontal, std::abs(offset.x()) <= reach);
    grip.setFlag(Qt::Vertical, std::abs(offset.y()) <= reach);
    return pointAt(pixel) == nullptr ? grip : Qt::Orientations();
}

const PlotPoint* LifetimePlot::pointAt(QPointF pixel) const {
    const auto distance = [&](const PlotPoint& point) {
        return QLineF(pixel, pixelOf(point.lifetime, point.density)).length();
    };
    const auto nearest = std::ranges::min_element(points_, {}, distance);
    return nearest != points_.end() && distance(*nearest) <= reach ? &*nearest : nullptr;
}

bool LifetimePlot::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QString tip = pgolens::toolTip(
        {}, {tr("Each mark is a context: a square if it is cold, and larger with more bytes."),
             tr("Drag the dashed lines, or use the arrow keys, to move the cold thresholds.")});
    if (const PlotPoint* point = pointAt(help->pos())) {
        const AllocationMatch& context = (*match_)[point->context];
        const Symbol asker = Askers().mainAskerOf(*match_, point->context).function;
        const Symbol function =
            asker.guid != 0 ? asker : Symbol{context.frames.front().name, context.frames.front().guid};
        tip = pgolens::toolTip(displayName(function.name, function.guid, true),
                               {toQt(formatBytes(point->bytes)) + ", " + hintText(context.hint),
                                tr("lifetime %1, access density %2")
                                    .arg(durationText(point->lifetime), LogAxis::label(point->density))});
    }
    QToolTip::showText(help->globalPos(), tip, this);
    return true;
}

void LifetimePlot::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton)
        return;
    dragged_ = gripAt(event->position());
    if (const PlotPoint* point = pointAt(event->position()))
        Q_EMIT contextClicked(point->context);
}

void LifetimePlot::mouseMoveEvent(QMouseEvent* event) {
    if (!dragged_) {
        constexpr std::array cursors = {Qt::ArrowCursor, Qt::SplitHCursor, Qt::SplitVCursor,
                                        Qt::SizeAllCursor};
        return setCursor(cursors[gripAt(event->position()).toInt()]);
    }
    const QRectF box = area();
    if (dragged_ & Qt::Horizontal)
        coldLifetime_ = lifetimes_.valueAt((event->position().x() - box.left()) / box.width());
    if (dragged_ & Qt::Vertical)
        coldDensity_ = densities_.valueAt((box.bottom() - event->position().y()) / box.height());
    update();
    Q_EMIT thresholdsMoved(coldLifetime_, coldDensity_, false);
}

void LifetimePlot::mouseReleaseEvent(QMouseEvent* /*event*/) {
    if (std::exchange(dragged_, {}))
        Q_EMIT thresholdsMoved(coldLifetime_, coldDensity_, true);
}

void LifetimePlot::keyPressEvent(QKeyEvent* event) {
    const bool isLifetime = event->key() == Qt::Key_Left || event->key() == Qt::Key_Right;
    if (!isLifetime && event->key() != Qt::Key_Up && event->key() != Qt::Key_Down)
        return QWidget::keyPressEvent(event);
    double& value = isLifetime ? coldLifetime_ : coldDensity_;
    const double least = std::pow(10, isLifetime ? firstLifetimeDecade : firstDensityDecade);
    if (event->key() == Qt::Key_Right || event->key() == Qt::Key_Up)
        value = std::max(least, 2 * value);
    else
        value = value <= least ? 0 : std::max(least, value / 2);
    Q_EMIT thresholdsMoved(coldLifetime_, coldDensity_, true);
}

} // namespace pgolens
