#pragma once

#include "core/diagram/WeightScale.h"
#include "core/heat/Treemap.h"
#include "core/match/memory/Askers.h"

#include <QWidget>

namespace pgolens {

struct TreemapData {
    std::shared_ptr<const Match> match;
    SourceTree tree;
    WeightScale scale;
    bool isPlain = true;
    bool isEstimated = false;
    /// By function; empty but for MemProf.
    std::vector<MainAsker> askers;
};

/// Folders, files and functions as nested tiles: area is weight, and colour is the share lost.
class TreemapChart : public QWidget {
    Q_OBJECT
public:
    TreemapChart();

    /// Null for none. The zoom stays where the new tree has the same path.
    void setData(std::shared_ptr<const TreemapData> data);
    const TreemapData* data() const { return data_.get(); }
    void setFoldsNames(bool fold);

    SourceId current() const { return current_; }
    /// Zooms out as far as it takes to hold the node, without a signal.
    void setCurrent(SourceId node);
    SourceId zoomed() const { return zoomed_; }
    /// Its `skipped` largest children are left out.
    void zoomTo(SourceId node, std::size_t skipped = 0);
    std::size_t skipped() const { return skipped_; }
    void zoomOut();

    /// Empty if the node has no tile.
    QRectF tileOf(SourceId node) const;
    /// With `isShort`, a function has no scopes.
    QString nameOf(SourceId node, bool isShort = false) const;

Q_SIGNALS:
    void functionChosen(pgolens::FunctionId function);
    /// Double click or Enter on a function whose file already fills the chart.
    void functionActivated();
    void zoomChanged();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    int headerHeight() const;
    void layOutTiles();
    const Tile* tileAt(QPointF point) const;
    /// The current node's tile, else the one that it is hidden in.
    const Tile* currentTile() const;
    const Tile* tileTowards(QPointF direction) const;
    void choose(const Tile* tile);
    void activate(const Tile* tile);
    QColor fillOf(const Tile& tile) const;
    QString figureOf(const Tile& tile) const;
    QString describe(const Tile& tile) const;
    void drawTile(QPainter& painter, const Tile& tile) const;
    void drawLabel(QPainter& painter, const Tile& tile, const QRectF& area, const QColor& fill) const;

    std::shared_ptr<const TreemapData> data_;
    std::vector<Tile> tiles_;
    SourceId zoomed_ = SourceId(0);
    std::size_t skipped_ = 0;
    SourceId current_;
    bool foldsNames_ = true;
};

} // namespace pgolens
