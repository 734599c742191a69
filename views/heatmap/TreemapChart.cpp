#include "views/heatmap/TreemapChart.h"

#include "core/diagram/Labels.h"
#include "core/support/Format.h"
#include "views/drawing/Drawing.h"
#include "views/models/Column.h"
#include "views/text/Text.h"
#include "views/theme/Theme.h"

#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>

namespace pgolens {
namespace {

constexpr double margin = 5;

QRectF rectOf(const Tile& tile) {
    const Area& area = tile.area;
    // On whole pixels, with a gap of one between neighbours.
    return {QPointF(std::round(area.x), std::round(area.y)),
            QPointF(std::round(area.x + area.width) - 1, std::round(area.y + area.height) - 1)};
}

} // namespace

TreemapChart::TreemapChart() {
    setObjectName("Treemap");
    setAccessibleName(tr("Treemap of folders, files and functions"));
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(120, 80);
}

void TreemapChart::setData(std::shared_ptr<const TreemapData> data) {
    // A decision can move a function to another file, so the zoomed folder is found again by its path.
    std::vector<std::string> path;
    for (SourceId node = zoomed_; data_ && data_->tree[node].parent; node = data_->tree[node].parent)
        path.push_back(data_->tree[node].name);
    data_ = std::move(data);
    current_ = {};
    SourceId zoomed(0);
    for (; data_ && !path.empty(); path.pop_back()) {
        const std::vector<SourceId>& children = data_->tree[zoomed].children;
        const auto found =
            llvm::find_if(children, [&](SourceId child) { return data_->tree[child].name == path.back(); });
        if (found == children.end())
            break;
        zoomed = *found;
    }
    zoomTo(zoomed);
}

void TreemapChart::setFoldsNames(bool fold) {
    foldsNames_ = fold;
    update();
}

void TreemapChart::setCurrent(SourceId node) {
    current_ = node;
    const auto holdsNode = [&] {
        const auto skipped = llvm::ArrayRef(data_->tree[zoomed_].children).take_front(skipped_);
        SourceId above = node;
        while (above && above != zoomed_ && !llvm::is_contained(skipped, above))
            above = data_->tree[above].parent;
        return above == zoomed_;
    };
    while (node && !holdsNode())
        zoomOut();
    update();
}

void TreemapChart::zoomTo(SourceId node, std::size_t skipped) {
    zoomed_ = node;
    skipped_ = skipped;
    layOutTiles();
    Q_EMIT zoomChanged();
}

void TreemapChart::zoomOut() {
    if (skipped_ > 0)
        zoomTo(zoomed_);
    else if (data_ && data_->tree[zoomed_].parent)
        zoomTo(data_->tree[zoomed_].parent);
}

int TreemapChart::headerHeight() const {
    return fontMetrics().height() + 4;
}

void TreemapChart::layOutTiles() {
    tiles_.clear();
    if (data_)
        tiles_ = layOutTreemap(data_->tree, zoomed_,
                               {margin, margin, width() - 2 * margin + 1, height() - 2 * margin + 1},
                               {.headerHeight = double(headerHeight())}, skipped_);
    update();
}

QRectF TreemapChart::tileOf(SourceId node) const {
    const auto found = std::ranges::find(tiles_, node, &Tile::node);
    return found == tiles_.end() ? QRectF() : rectOf(*found);
}

const Tile* TreemapChart::tileAt(QPointF point) const {
    for (const Tile& tile : llvm::reverse(tiles_))
        if (rectOf(tile).adjusted(0, 0, 1, 1).contains(point))
            return &tile;
    return nullptr;
}

const Tile* TreemapChart::currentTile() const {
    for (SourceId node = current_; node; node = data_->tree[node].parent) {
        const auto isIt = [&](const Tile& tile) {
            return tile.node == node && (node == current_ || !tile.isOpen);
        };
        if (const auto found = std::ranges::find_if(tiles_, isIt); found != tiles_.end())
            return &*found;
    }
    return nullptr;
}

const Tile* TreemapChart::tileTowards(QPointF direction) const {
    const Tile* from = currentTile();
    const QRectF start = from ? rectOf(*from) : QRectF();
    const Tile* best = nullptr;
    double nearest = 0;
    for (const Tile& tile : tiles_) {
        if (tile.isOpen || (tile.rest > 0 && tile.node != zoomed_))
            continue;
        if (!from || from->isOpen) {
            if (!from || start.contains(rectOf(tile)))
                return &tile;
            continue;
        }
        // From the middle of the side that faces that way, to the nearest point of the tile.
        const QPointF side =
            start.center() + QPointF(direction.x() * start.width(), direction.y() * start.height()) / 2;
        const QRectF area = rectOf(tile).normalized();
        const QPointF step = QPointF(std::clamp(side.x(), area.left(), area.right()),
                                     std::clamp(side.y(), area.top(), area.bottom())) -
                             side;
        if (QPointF::dotProduct(step, direction) > 0 && (!best || step.manhattanLength() < nearest)) {
            best = &tile;
            nearest = step.manhattanLength();
        }
    }
    return best;
}

QString TreemapChart::nameOf(SourceId node, bool isShort) const {
    const FunctionId id = data_->tree[node].function;
    if (!id)
        return toQt(data_->tree[node].name);
    const auto textOf = [&](Symbol symbol) {
        const QString name = displayName(symbol.name, symbol.guid, foldsNames_);
        return isShort ? toQt(splitScope(name.toStdString()).base) : name;
    };
    const Symbol function = {(*data_->match)[id].name, (*data_->match)[id].guid};
    const MainAsker asker = data_->askers.empty() ? MainAsker() : data_->askers[id.index()];
    return asker.function.guid == 0
               ? textOf(function)
               : askedVia(textOf(asker.function) + (asker.hasOthers ? u", …"_qs : QString()), function);
}

QColor TreemapChart::fillOf(const Tile& tile) const {
    if (data_->tree.compares)
        return theme().difference(tile.amounts.difference.level());
    if (tile.amounts.weights[State::Unknown] > 0)
        return theme().heat(tile.rest > 0
                                ? 0.1
                                : 0.15 + 0.85 * heatOf(tile.amounts.weights.total(),
                                                       data_->tree[zoomed_].amounts.weights.total()));
    // What the repair wins back is told apart from what stays lost.
    const std::uint64_t recovered = tile.amounts.weights[State::Recovered];
    const std::uint64_t total = tile.amounts.weights.total();
    return theme().color(mix(lossShade(shareOf(tile.amounts.weights.lost() - recovered, total - recovered)),
                             wash(stateShade(State::Recovered), 1), shareOf(recovered, total)));
}

QString TreemapChart::figureOf(const Tile& tile) const {
    if (data_->tree.compares)
        return toQt(tile.amounts.difference.text());
    const Weights& weights = tile.amounts.weights;
    const QString share =
        toQt(markedPercent(shareOf(weights.total(), data_->scale.total), data_->isEstimated));
    const double lost = shareOf(weights.lost(), weights.total());
    const FunctionId function = tile.rest > 0 ? FunctionId() : data_->tree[tile.node].function;
    if (const State state =
            function ? (*data_->match)[function].state : heaviestState(weights, State::Unknown);
        isLoss(state) && weights[state] == weights.total())
        return share + "  " + stateText(state);
    return lost < 0.005 ? share : tr("%1  (%2 lost)").arg(share, toQt(formatPercent(lost)));
}

QString TreemapChart::describe(const Tile& tile) const {
    const FunctionId id = tile.rest > 0 ? FunctionId() : data_->tree[tile.node].function;
    const FunctionMatch* function = id ? &(*data_->match)[id] : nullptr;
    QStringList lines = {
        function        ? toQt(longLabel(function->name, function->guid))
        : tile.rest > 0 ? tr("%1 more in %2").arg(toQt(formatCount(tile.rest)), nameOf(tile.node))
                        : nameOf(tile.node),
        toQt(markIfEstimated(data_->scale.longText(tile.amounts.weights.total()), data_->isEstimated))};
    for (const State state : weightedStates)
        if (tile.amounts.weights[state] > 0)
            lines << stateText(state) + ": " +
                         toQt(formatPercent(
                             shareOf(tile.amounts.weights[state], tile.amounts.weights.total())));
    if (function && isLoss(function->state))
        lines << toQt(describeState(*function, tile.amounts.weights)) + ": " + toQt(function->cause);
    if (data_->tree.compares)
        lines << tr("Here and in the second profile: %1").arg(figureOf(tile));
    return lines.join('\n');
}

void TreemapChart::drawTile(QPainter& painter, const Tile& tile) const {
    const QRectF area = rectOf(tile);
    if (tile.hasHeader) {
        const QColor fill = blend(theme().window, theme().border, 0.55);
        painter.fillRect(area, fill);
        painter.fillRect(area.adjusted(2, headerHeight(), -2, -2), theme().surface);
        drawLabel(painter, tile, area.adjusted(4, 2, -4, headerHeight() - area.height()), fill);
    } else if (!tile.isOpen) {
        const QColor fill = fillOf(tile);
        painter.fillRect(area, fill);
        if (tile.rest > 0)
            painter.fillRect(area, QBrush(blend(fill, theme().surface, 0.6), Qt::BDiagPattern));
        drawLabel(painter, tile, area.adjusted(4, 2, -2, -1), fill);
    }
}

void TreemapChart::drawLabel(QPainter& painter, const Tile& tile, const QRectF& area,
                             const QColor& fill) const {
    constexpr int leastWidth = 36;
    const int lineHeight = fontMetrics().height();
    const int rows = int(area.height()) / lineHeight;
    if (area.width() < leastWidth || rows == 0)
        return;
    const bool isFunction = tile.rest == 0 && data_->tree[tile.node].function;
    QFont font = this->font();
    font.setBold(tile.hasHeader);
    painter.setFont(font);
    const auto widthOf = [&](const QString& text) { return painter.fontMetrics().horizontalAdvance(text); };

    // Where room is short, scopes and leading folders go first.
    QString name = tile.rest > 0 ? tr("%1 more").arg(toQt(formatCount(tile.rest))) : nameOf(tile.node);
    if (widthOf(name) > area.width() && (foldsNames_ || !isFunction))
        name = isFunction ? nameOf(tile.node, /*isShort=*/true) : name.section('/', -1);
    const auto fits = [&](llvm::StringRef text) { return widthOf(toQt(text)) < area.width(); };
    const QStringList lines = toQtList(wrapName(name.toStdString(), fits, std::clamp(rows - 1, 1, 4)));
    QRectF line(area.topLeft(), QSizeF(area.width(), lineHeight));
    painter.setPen(textOn(fill));
    for (const QString& text : lines) {
        drawFitted(painter, line, text);
        tile.hasHeader ? line.setLeft(line.left() + widthOf(text) + 10) : line.translate(0, lineHeight);
    }

    painter.setFont(this->font());
    painter.setPen(blend(textOn(fill), fill, 0.18));
    // A figure is shown whole or not at all.
    for (const QString& figure : {figureOf(tile), figureOf(tile).section("  ", 0, 0)})
        if (line.bottom() <= area.bottom() && widthOf(figure) < line.width())
            return drawFitted(painter, line, figure);
}

void TreemapChart::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().surface);
    if (tiles_.empty()) {
        painter.setPen(theme().mutedText);
        painter.drawText(rect(), Qt::AlignCenter,
                         !data_           ? tr("Adding up…")
                         : data_->isPlain ? tr("The profile holds no weight.")
                                          : tr("The filter and the metric leave no weight."));
    }
    for (const Tile& tile : tiles_)
        drawTile(painter, tile);
    painter.setRenderHint(QPainter::Antialiasing);
    if (const Tile* tile = currentTile())
        drawCursor(painter, rectOf(*tile), hasFocus(), 1);
}

void TreemapChart::resizeEvent(QResizeEvent* /*event*/) {
    layOutTiles();
}

bool TreemapChart::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const Tile* tile = tileAt(help->pos());
    QToolTip::showText(help->globalPos(), tile ? toolTipFromLines(describe(*tile)) : QString(), this);
    return true;
}

void TreemapChart::choose(const Tile* tile) {
    if (!tile)
        return;
    current_ = tile->node;
    announce(this, describe(*tile));
    update();
    if (const FunctionId function = data_->tree[current_].function)
        Q_EMIT functionChosen(function);
}

void TreemapChart::activate(const Tile* tile) {
    if (!tile)
        return;
    const SourceNode& node = data_->tree[tile->node];
    if (node.function && node.parent == zoomed_)
        Q_EMIT functionActivated();
    else if (tile->node == zoomed_)
        zoomTo(zoomed_, node.children.size() - tile->rest);
    else
        zoomTo(node.function ? node.parent : tile->node);
}

void TreemapChart::keyPressEvent(QKeyEvent* event) {
    static const QHash<int, QPointF> directions = {
        {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, -1}}, {Qt::Key_Down, {0, 1}}};
    const bool isPlain = !event->modifiers().testAnyFlags(Qt::AltModifier | Qt::ControlModifier);
    if (isPlain && directions.contains(event->key()))
        choose(tileTowards(directions[event->key()]));
    else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        activate(currentTile());
    else
        QWidget::keyPressEvent(event);
}

void TreemapChart::mousePressEvent(QMouseEvent* event) {
    choose(tileAt(event->position()));
}

void TreemapChart::mouseDoubleClickEvent(QMouseEvent* event) {
    choose(tileAt(event->position()));
    activate(tileAt(event->position()));
}

} // namespace pgolens
