#include "views/history/HistoryPlot.h"

#include "core/support/Format.h"
#include "views/text/Text.h"
#include "views/theme/Theme.h"

#include <QDateTime>
#include <QKeyEvent>
#include <QPainter>
#include <QPainterPath>
#include <QToolTip>

#include <algorithm>
#include <cmath>

namespace pgolens {
namespace {

QPen takenPen() {
    return {theme().state(State::Matched), 2};
}

QPen guessedPen() {
    return {theme().state(State::Suspect), 2, Qt::DashLine};
}

QColor costColor() {
    return blend(theme().surface, theme().state(State::Stale), 0.6);
}

QString toolTipOf(const CommitCost& cost) {
    const QString title = toQt(shortHash(cost.commit.hash)) + ", " + dayOf(cost.commit);
    if (!cost.failure.empty())
        return toolTip(title, {toQt(cost.commit.subject), QObject::tr("It does not compile.")});
    return toolTip(title,
                   {toQt(cost.commit.subject),
                    QObject::tr("Taken: %1, guessed: %2, cost: %3")
                        .arg(toQt(formatPercent(cost.takenShare())), toQt(formatPercent(cost.guessedShare())),
                             percentText(cost.losses.weight, cost.weights.total()))});
}

} // namespace

const CommitCost& commitAt(const History& history, std::size_t place) {
    return place == 0 ? history.trained : history.commits[place - 1];
}

QString dayOf(const Commit& commit) {
    return QDateTime::fromSecsSinceEpoch(commit.time).toUTC().date().toString(Qt::ISODate);
}

HistoryPlot::HistoryPlot() {
    setObjectName("History plot");
    setAccessibleName(tr("The profile's fit, commit by commit"));
    setAccessibleDescription(tr("The arrow keys pick a commit."));
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(220, 120);
}

void HistoryPlot::setHistory(std::shared_ptr<const History> history) {
    history_ = std::move(history);
    update();
}

void HistoryPlot::setPicked(std::optional<std::size_t> place) {
    picked_ = place;
    update();
}

QRectF HistoryPlot::area() const {
    const int line = fontMetrics().height();
    return QRectF(rect()).adjusted(fontMetrics().horizontalAdvance("100%") + 16, line + 16, -16, -(line + 8));
}

double HistoryPlot::stepWidth() const {
    return area().width() / static_cast<double>(history_ ? history_->commitCount + 1 : 1);
}

QPointF HistoryPlot::pixelOf(std::size_t place, double share) const {
    return {area().left() + (static_cast<double>(place) + 0.5) * stepWidth(),
            area().bottom() - share * area().height()};
}

std::size_t HistoryPlot::placeAt(double x) const {
    const double place = std::floor((x - area().left()) / stepWidth());
    return static_cast<std::size_t>(std::clamp(place, 0.0, static_cast<double>(history_->commits.size())));
}

void HistoryPlot::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().surface);
    if (history_ && picked_) {
        const double width = std::max(stepWidth(), 3.0);
        painter.fillRect(QRectF(pixelOf(*picked_, 1).x() - width / 2, area().top(), width, area().height()),
                         theme().selection);
    }
    paintAxes(painter);
    paintLegend(painter);
    if (!history_)
        return;
    paintCosts(painter);
    painter.setRenderHint(QPainter::Antialiasing);
    paintShare(painter, &CommitCost::takenShare, takenPen());
    paintShare(painter, &CommitCost::guessedShare, guessedPen());
}

void HistoryPlot::paintAxes(QPainter& painter) const {
    const QRectF box = area();
    const int line = fontMetrics().height();
    painter.setPen(theme().mutedText);
    for (int percent = 0; percent <= 100; percent += box.height() > 7 * line ? 25 : 50) {
        const double y = pixelOf(0, percent / 100.0).y();
        painter.fillRect(QRectF(box.left(), y, box.width(), 1), blend(theme().surface, theme().border, 0.5));
        painter.drawText(QRectF(0, y - line / 2.0, box.left() - 6, line), Qt::AlignRight,
                         QString::number(percent) + '%');
    }
    // Each day is named at its first commit, where there is room.
    const double labelWidth = fontMetrics().horizontalAdvance("0000-00-00") + line;
    double free = 0;
    QString named;
    for (std::size_t place = 0; history_ && place <= history_->commits.size(); ++place) {
        const double x = pixelOf(place, 0).x();
        const QString day = dayOf(commitAt(*history_, place).commit);
        const double left = std::clamp(x - labelWidth / 2, 0.0, std::max(width() - labelWidth, 0.0));
        if (left < free || day == named)
            continue;
        painter.fillRect(QRectF(x, box.bottom(), 1, 4), theme().border);
        painter.drawText(QRectF(left, box.bottom() + 4, labelWidth, line), Qt::AlignCenter, day);
        free = left + labelWidth;
        named = day;
    }
    painter.setPen(hasFocus() ? theme().accent : theme().border);
    painter.drawRect(box);
}

void HistoryPlot::paintLegend(QPainter& painter) const {
    const int line = fontMetrics().height();
    double x = area().left();
    const double y = 6 + line / 2.0;
    for (const auto& [pen, text] :
         {std::pair(takenPen(), tr("the compiler takes")),
          {guessedPen(), tr("repair guesses")},
          {QPen(costColor(), 8, Qt::SolidLine, Qt::FlatCap), tr("the commit's cost")},
          {QPen(Qt::NoPen), tr("× does not compile")}}) {
        painter.setPen(pen);
        painter.drawLine(QLineF(x, y, x + line, y));
        x += pen.style() == Qt::NoPen ? 0 : line + 6;
        painter.setPen(theme().mutedText);
        painter.drawText(QRectF(x, 6, width(), line), text);
        x += fontMetrics().horizontalAdvance(text) + line;
    }
}

void HistoryPlot::paintCosts(QPainter& painter) const {
    const double width = std::clamp(0.7 * stepWidth(), 2.0, 28.0);
    const int line = fontMetrics().height();
    painter.setPen(theme().text);
    for (std::size_t place = 1; place <= history_->commits.size(); ++place) {
        const CommitCost& cost = commitAt(*history_, place);
        const QPointF top = pixelOf(place, shareOf(cost.losses.weight, cost.weights.total()));
        // The least loss is still to be seen.
        const double height = std::max(area().bottom() - top.y(), 3.0);
        if (cost.losses.weight > 0)
            painter.fillRect(QRectF(top.x() - width / 2, area().bottom() - height, width, height),
                             costColor());
        if (!cost.failure.empty())
            painter.drawText(QRectF(top.x() - line, area().bottom() - line - 2, 2 * line, line),
                             Qt::AlignCenter, "×");
    }
}

void HistoryPlot::paintShare(QPainter& painter, double (CommitCost::*share)() const, const QPen& pen) const {
    QPainterPath path;
    bool isJoined = false;
    for (std::size_t place = 0; place <= history_->commits.size(); ++place) {
        const CommitCost& cost = commitAt(*history_, place);
        // A share holds from its commit to the next, and is unknown where the code does not compile.
        const QPointF start = pixelOf(place, (cost.*share)());
        const double end = std::min(start.x() + stepWidth(), area().right());
        if (cost.failure.empty()) {
            isJoined ? path.lineTo(start) : path.moveTo(start);
            path.lineTo(end, start.y());
        }
        isJoined = cost.failure.empty();
    }
    painter.strokePath(path, pen);
}

bool HistoryPlot::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip || !history_)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), toolTipOf(commitAt(*history_, placeAt(help->x()))), this);
    return true;
}

void HistoryPlot::mousePressEvent(QMouseEvent* event) {
    if (history_)
        Q_EMIT picked(placeAt(event->position().x()));
}

void HistoryPlot::keyPressEvent(QKeyEvent* event) {
    const std::size_t place = picked_.value_or(0);
    if (history_ && event->key() == Qt::Key_Left)
        Q_EMIT picked(place - std::min<std::size_t>(place, 1));
    else if (history_ && event->key() == Qt::Key_Right)
        Q_EMIT picked(std::min(place + 1, history_->commits.size()));
    else
        QWidget::keyPressEvent(event);
}

} // namespace pgolens
