#include "app/gui/frame/WeightBar.h"

#include "core/support/Format.h"
#include "views/text/Glossary.h"
#include "views/text/Text.h"
#include "views/theme/Theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QPainterPath>
#include <QToolTip>

namespace pgolens {
namespace {

constexpr int barHeight = 10;
constexpr int legendTop = barHeight + 4;
constexpr int legendGap = 16;

} // namespace

WeightBar::WeightBar() {
    setAccessibleName(tr("Weight by state"));
    setCursor(Qt::PointingHandCursor);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
}

void WeightBar::setMatch(const Match& match) {
    weights_ = match.weights;
    repair_ = match.repair;
    kind_ = match.kind;
    QStringList labels;
    for (const Part& part : parts())
        labels << part.label;
    if (repair_.estimated > 0)
        labels << estimateLabel();
    setAccessibleDescription(labels.join(", "));
    update();
}

QSize WeightBar::sizeHint() const {
    return {200, legendTop + fontMetrics().height()};
}

std::vector<WeightBar::Part> WeightBar::parts() const {
    std::vector<Part> result;
    const std::uint64_t total = weights_.total();
    if (weights_[State::Unknown] == total) {
        const QString label = tr("%1, not held against code").arg(weightText(total, kind_));
        return {{State::Unknown, QRectF(0, 0, width(), barHeight),
                 QRect(0, legendTop, width(), fontMetrics().height()), total == 0 ? tr("no weight") : label}};
    }
    // Each state that has weight gets a few pixels, however small its share.
    constexpr double leastWidth = 4;
    // While the code is being read, a part is unknown.
    llvm::SmallVector<State> states(weightedStates.begin(), weightedStates.end());
    states.push_back(State::Unknown);
    const auto present = llvm::count_if(states, [this](State state) { return weights_[state] != 0; });
    const auto layOut = [&](bool withNames) {
        result.clear();
        double barLeft = 0;
        int legendLeft = 0;
        for (const State state : states) {
            if (weights_[state] == 0)
                continue;
            const double length =
                leastWidth + shareOf(weights_[state], total) * (width() - leastWidth * double(present));
            const QString label =
                percentText(weights_[state], total) + (withNames ? ' ' + toQt(stateName(state)) : "");
            const int labelWidth = fontMetrics().height() + fontMetrics().horizontalAdvance(label) + 2;
            result.push_back({state, QRectF(barLeft, 0, length, barHeight),
                              QRect(legendLeft, legendTop, labelWidth, fontMetrics().height()), label});
            barLeft += length;
            legendLeft += labelWidth + legendGap;
        }
        return legendLeft - (repair_.estimated > 0 ? 0 : legendGap) <= width() - estimateArea().width();
    };
    if (!layOut(true))
        layOut(false);
    return result;
}

QString WeightBar::estimateLabel() const {
    return repair_.estimated == 0 ? QString()
                                  : tr("≈ %1 estimated").arg(percentText(repair_.estimated, repair_.total()));
}

QRect WeightBar::estimateArea() const {
    const int labelWidth = fontMetrics().horizontalAdvance(estimateLabel());
    return {width() - labelWidth - 1, legendTop, labelWidth + 1, fontMetrics().height()};
}

QRect WeightBar::legendArea(State state) const {
    for (const Part& part : parts())
        if (part.state == state)
            return part.legend;
    return {};
}

std::optional<State> WeightBar::stateAt(QPoint point) const {
    for (const Part& part : parts())
        if (part.state != State::Unknown && (part.bar.contains(point) || part.legend.contains(point)))
            return part.state;
    return std::nullopt;
}

bool WeightBar::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    if (estimateArea().contains(help->pos())) {
        const QString title =
            tr("Estimated: %1 of the repaired profile").arg(weightText(repair_.estimated, kind_));
        QToolTip::showText(help->globalPos(), pgolens::toolTip(title, {explain("estimated")}), this);
        return true;
    }
    const std::optional<State> state = stateAt(help->pos());
    QToolTip::showText(help->globalPos(),
                       state
                           ? pgolens::toolTip(stateText(*state) + ": " + weightText(weights_[*state], kind_),
                                              {explain(*state), tr("Click to list these functions.")})
                           : pgolens::toolTip(tr("Weight"), {explain("weight")}),
                       this);
    return true;
}

void WeightBar::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QPainterPath outline;
    outline.addRoundedRect(QRectF(0, 0, width(), barHeight), 4, 4);
    for (const Part& part : parts()) {
        QPainterPath piece;
        piece.addRect(part.bar.adjusted(part.bar.left() > 0 ? 1.5 : 0, 0, 0, 0));
        const bool isUnknown = part.state == State::Unknown;
        painter.fillPath(outline.intersected(piece), isUnknown ? theme().border : theme().state(part.state));
        painter.setPen(theme().state(part.state));
        if (!isUnknown)
            painter.drawText(part.legend, Qt::AlignVCenter, stateGlyph(part.state));
        painter.setPen(theme().text);
        painter.drawText(part.legend.adjusted(isUnknown ? 0 : fontMetrics().height(), 0, 0, 0),
                         Qt::AlignVCenter, part.label);
    }
    if (repair_.estimated == 0)
        return;
    // Estimates are a part of the repaired profile and no state, so they hatch the bar and take no room in
    // it.
    const double length = std::max(2.0 * barHeight / 3, repair_.estimatedShare() * width());
    const std::vector<Part> all = parts();
    const auto repaired =
        llvm::find_if(llvm::reverse(all), [](const Part& part) { return part.state <= State::Suspect; });
    const double end = std::max(length, repaired == all.rend() ? 0 : repaired->bar.right());
    painter.setClipPath(outline);
    painter.fillRect(QRectF(end - length, 0, length, barHeight), QBrush(theme().window, Qt::BDiagPattern));
    painter.setClipping(false);
    painter.drawText(estimateArea(), Qt::AlignVCenter, estimateLabel());
}

void WeightBar::mouseReleaseEvent(QMouseEvent* event) {
    if (const std::optional<State> state = stateAt(event->pos()); state && event->button() == Qt::LeftButton)
        Q_EMIT stateClicked(*state);
}

} // namespace pgolens
