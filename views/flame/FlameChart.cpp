#include "views/flame/FlameChart.h"

#include "core/diagram/Labels.h"
#include "core/support/Format.h"
#include "views/drawing/Drawing.h"
#include "views/text/Text.h"
#include "views/theme/Theme.h"

#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

namespace pgolens {
namespace {

constexpr int margin = 8;
constexpr double leastBarWidth = 2.5;
constexpr ContextId root(0);

} // namespace

FlameChart::FlameChart() {
    setObjectName("Flame graph");
    setAccessibleName(tr("Flame graph"));
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    // The depth that shows depends on the width, so a bar that came and went could do so for ever.
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
}

void FlameChart::setTree(std::shared_ptr<const ContextTree> tree,
                         std::shared_ptr<const FilteredProfile> profile, bool keepPlace) {
    if (!keepPlace || !tree || !tree_ || tree->nodes.size() != tree_->nodes.size()) {
        zoomed_ = root;
        current_ = {};
        verticalScrollBar()->setValue(0);
    }
    tree_ = std::move(tree);
    profile_ = std::move(profile);
    found_.reset();
    zoomTo(zoomed_);
}

void FlameChart::setFound(std::shared_ptr<const FoundFrames> found) {
    found_ = std::move(found);
    viewport()->update();
}

void FlameChart::goToFound(int step) {
    if (!found_ || found_->outermost.empty())
        return;
    const std::vector<ContextId>& frames = found_->outermost;
    const auto place = std::ranges::find(frames, current_);
    moveTo(
        frames[place == frames.end() ? 0 : (place - frames.begin() + frames.size() + step) % frames.size()]);
}

void FlameChart::setFoldsNames(bool fold) {
    foldsNames_ = fold;
    viewport()->update();
}

void FlameChart::setSelected(FunctionId function) {
    selected_ = function;
    if (tree_ && (!current_ || (*tree_)[current_].function != function)) {
        current_ =
            function.index() < tree_->heaviest.size() ? tree_->heaviest[function.index()] : ContextId();
        if (current_ && barOf(current_).isEmpty())
            zoomTo(root);
    }
    viewport()->update();
}

void FlameChart::zoomTo(ContextId frame) {
    zoomed_ = frame;
    layOutBars();
    Q_EMIT zoomChanged();
}

int FlameChart::rowHeight() const {
    return fontMetrics().height() + 7;
}

void FlameChart::layOutBars() {
    bars_.clear();
    const double width = viewport()->width() - margin;
    if (tree_ && (*tree_)[zoomed_].total > 0 && width > 0) {
        for (ContextId frame = zoomed_; frame; frame = (*tree_)[frame].parent)
            bars_.push_back({frame, 0, (*tree_)[frame].depth, margin, width});
        std::ranges::reverse(bars_);
        const double scale = width / static_cast<double>((*tree_)[zoomed_].total);
        for (std::size_t next = bars_.size() - 1; next < bars_.size(); ++next) {
            const Bar parent = bars_[next];
            if (parent.rest > 0)
                continue;
            const ContextNode& node = (*tree_)[parent.frame];
            double left = parent.left;
            for (const auto& [index, child] : llvm::enumerate(node.children)) {
                const double childWidth = static_cast<double>((*tree_)[child].total) * scale;
                if (childWidth < leastBarWidth) {
                    const double restWidth =
                        parent.left + parent.width - static_cast<double>(node.own) * scale - left;
                    if (restWidth >= 1)
                        bars_.push_back(
                            {parent.frame, node.children.size() - index, node.depth + 1, left, restWidth});
                    break;
                }
                bars_.push_back({child, 0, node.depth + 1, left, childWidth});
                left += childWidth;
            }
        }
    }
    const int height = bars_.empty() ? 0 : int(bars_.back().depth + 1) * rowHeight() + 2 * margin;
    verticalScrollBar()->setSingleStep(rowHeight());
    verticalScrollBar()->setPageStep(viewport()->height());
    verticalScrollBar()->setRange(0, std::max(0, height - viewport()->height()));
    verticalScrollBar()->setEnabled(verticalScrollBar()->maximum() > 0);
    viewport()->update();
}

QRectF FlameChart::rectOf(const Bar& bar) const {
    const double left = std::round(bar.left);
    return {left, double(margin + int(bar.depth) * rowHeight() - verticalScrollBar()->value()),
            std::max(std::round(bar.left + bar.width) - left - 1, 1.0), rowHeight() - 1.0};
}

QRectF FlameChart::barOf(ContextId frame) const {
    const auto found = std::ranges::find(bars_, frame, &Bar::frame);
    return found == bars_.end() ? QRectF() : rectOf(*found);
}

const FlameChart::Bar* FlameChart::barAt(QPointF point) const {
    const auto found = std::ranges::find_if(
        bars_, [&](const Bar& bar) { return rectOf(bar).adjusted(0, 0, 1, 1).contains(point); });
    return found == bars_.end() ? nullptr : &*found;
}

QString FlameChart::describe(ContextId frame) const {
    const ContextNode& node = (*tree_)[frame];
    QStringList lines = {
        frame != root                   ? toQt(longLabel(node.name, node.guid))
        : profile_->filter().isActive() ? tr("All that the filter leaves")
                                        : tr("The whole profile"),
        toQt(markIfEstimated(profile_->scale().longText(node.total), profile_->isEstimated()))};
    if (node.lost > 0)
        lines.back() += tr(", of which %1 is lost").arg(toQt(formatPercent(shareOf(node.lost, node.total))));
    if (node.recovered > 0)
        lines.back() += tr("; repair wins back %1").arg(percentText(node.recovered, node.total));
    if (node.isInlined)
        lines << tr("Inlined into its caller");
    if (node.state != State::Unknown)
        lines << toQt(describeState((*profile_->match())[node.function], profile_->weightsOf(node.function)));
    return lines.join('\n');
}

void FlameChart::drawBar(QPainter& painter, const Bar& bar) const {
    const QRectF area = rectOf(bar);
    const ContextNode& node = (*tree_)[bar.frame];
    const QRectF textArea = area.adjusted(4, 0, -3, -1);
    painter.setFont(font());
    if (bar.rest > 0) {
        painter.fillRect(area, blend(theme().window, theme().border, 0.6));
        painter.setPen(theme().mutedText);
        return drawFitted(painter, textArea, tr("%1 more").arg(toQt(formatCount(bar.rest))));
    }
    const bool isAbove = node.depth < (*tree_)[zoomed_].depth || bar.frame == root;
    // Neighbours differ a little, by name, so that the eye can follow a function.
    const double strength = (node.isInlined ? 0.3 : 0.62) + static_cast<double>(node.guid % 8) / 32;
    const bool isSelected = selected_ && node.function == selected_;
    painter.setPen(isSelected && bar.width > 4 ? QPen(theme().text, 1) : QPen(Qt::NoPen));
    painter.setBrush(theme().color(wash(stateShade(node.state), isAbove ? 0.15 : strength)));
    painter.drawRoundedRect(isSelected ? area.adjusted(0.5, 0.5, -0.5, -0.5) : area, 2, 2);
    for (const auto& [weight, state] :
         {std::pair(node.lost, State::Recovered), {node.lost - node.recovered, State::Stale}})
        painter.fillRect(
            QRectF(area.left(), area.bottom() - 2, area.width() * shareOf(weight, node.total), 2),
            theme().state(state));
    if (textArea.width() < 20)
        return;

    QFont font = this->font();
    font.setItalic(node.isInlined);
    painter.setFont(font);
    painter.setPen(theme().text);
    const QString glyph = isLoss(node.state) ? stateGlyph(node.state) + ' ' : QString();
    const QString name = bar.frame == root ? tr("all") : displayName(node.name, node.guid, foldsNames_);
    const QString share =
        toQt(markedPercent(shareOf(node.total, profile_->scale().total), profile_->isEstimated()));
    const auto fits = [&](const QString& text) {
        return painter.fontMetrics().horizontalAdvance(text) <= textArea.width();
    };
    if (fits(glyph + name + "   " + share))
        drawFitted(painter, textArea, share, Qt::AlignRight);
    // Where room is short, the scope goes first.
    const bool dropsScope = foldsNames_ && !fits(glyph + name);
    drawFitted(painter, textArea, glyph + (dropsScope ? toQt(splitScope(name.toStdString()).base) : name));
}

void FlameChart::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), theme().surface);
    if (bars_.empty()) {
        painter.setPen(theme().mutedText);
        painter.drawText(viewport()->rect(), Qt::AlignCenter,
                         !tree_                ? tr("Merging stacks…")
                         : profile_->isPlain() ? tr("The profile holds no weight.")
                                               : tr("The filter and the metric leave no weight."));
        return;
    }
    for (const Bar& bar : bars_)
        if (rectOf(bar).intersects(viewport()->rect())) {
            painter.setRenderHint(QPainter::Antialiasing, bar.width > 12);
            painter.setOpacity(!found_ || (bar.rest == 0 && found_->isFound[bar.frame.index()]) ? 1 : 0.3);
            drawBar(painter, bar);
        }
    painter.setOpacity(1);
    painter.setRenderHint(QPainter::Antialiasing);
    if (const QRectF area = barOf(current_); !area.isEmpty())
        drawCursor(painter, area, hasFocus());
}

void FlameChart::resizeEvent(QResizeEvent* /*event*/) {
    layOutBars();
}

void FlameChart::moveTo(ContextId frame) {
    if (!frame)
        return;
    current_ = frame;
    // A frame that is too narrow to draw gets room.
    if (barOf(frame).isEmpty())
        zoomTo(frame);
    scrollToCurrent();
    announce(this, describe(frame));
    viewport()->update();
    Q_EMIT frameChosen(frame);
}

void FlameChart::scrollToCurrent() {
    const QRectF area = barOf(current_);
    const double above = std::min(0.0, area.top());
    const double below = std::max(0.0, area.bottom() - viewport()->height());
    verticalScrollBar()->setValue(verticalScrollBar()->value() + int(above + below));
}

/// The next frame in the current one's row, or else its next sibling.
ContextId FlameChart::neighbor(int step) const {
    const ContextNode& node = (*tree_)[current_];
    std::vector<ContextId> row;
    for (const Bar& bar : bars_)
        if (bar.depth == node.depth && bar.rest == 0)
            row.push_back(bar.frame);
    const auto stepIn = [&](const std::vector<ContextId>& frames) {
        const std::size_t place = std::ranges::find(frames, current_) - frames.begin() + step;
        return place < frames.size() ? frames[place] : ContextId();
    };
    const ContextId drawn = stepIn(row);
    return drawn || !node.parent ? drawn : stepIn((*tree_)[node.parent].children);
}

void FlameChart::keyPressEvent(QKeyEvent* event) {
    if (bars_.empty() || event->modifiers().testAnyFlags(Qt::AltModifier | Qt::ControlModifier))
        return QAbstractScrollArea::keyPressEvent(event);
    const ContextNode& node = (*tree_)[current_ ? current_ : zoomed_];
    switch (event->key()) {
    case Qt::Key_Up:
        return moveTo(node.parent);
    case Qt::Key_Down:
        return moveTo(node.children.empty() ? ContextId() : node.children.front());
    case Qt::Key_Left:
    case Qt::Key_Right:
        return moveTo(current_ ? neighbor(event->key() == Qt::Key_Left ? -1 : 1) : zoomed_);
    case Qt::Key_Return:
    case Qt::Key_Enter:
        return zoomTo(current_ ? current_ : zoomed_);
    case Qt::Key_Backspace:
        return zoomTo(zoomed_ == root ? root : (*tree_)[zoomed_].parent);
    default:
        return QAbstractScrollArea::keyPressEvent(event);
    }
}

void FlameChart::mousePressEvent(QMouseEvent* event) {
    if (const Bar* bar = barAt(event->position()); bar && bar->rest == 0)
        moveTo(bar->frame);
}

void FlameChart::mouseDoubleClickEvent(QMouseEvent* event) {
    const Bar* bar = barAt(event->position());
    if (!bar)
        return;
    const std::vector<ContextId>& children = (*tree_)[bar->frame].children;
    if (bar->rest > 0 && bar->frame == zoomed_)
        moveTo(children[children.size() - bar->rest]);
    else
        zoomTo(bar->frame);
}

bool FlameChart::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QAbstractScrollArea::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const Bar* bar = barAt(help->pos());
    const QString text = !bar            ? QString()
                         : bar->rest > 0 ? tr("%1\nToo narrow to draw; double-click to zoom in.")
                                               .arg(toQt(formatAmount(bar->rest, "frame")))
                                         : describe(bar->frame);
    QToolTip::showText(help->globalPos(), toolTipFromLines(text), viewport());
    return true;
}

} // namespace pgolens
