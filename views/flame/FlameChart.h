#pragma once

#include "core/callgraph/ContextTree.h"

#include <QAbstractScrollArea>

namespace pgolens {

/// A context tree as bars that hang from the root. Only what is wide enough to see is laid out.
class FlameChart : public QAbstractScrollArea {
    Q_OBJECT
public:
    FlameChart();

    /// Null for none. With `keepPlace`, zoom and current frame stay if the new tree has the same stacks.
    void setTree(std::shared_ptr<const ContextTree> tree, std::shared_ptr<const FilteredProfile> profile,
                 bool keepPlace);
    const std::shared_ptr<const ContextTree>& tree() const { return tree_; }
    /// All other frames fade. Null for no search; a new tree ends it.
    void setFound(std::shared_ptr<const FoundFrames> found);
    /// To the next (1) or the previous (-1) frame that was found.
    void goToFound(int step);
    void setFoldsNames(bool fold);
    /// Its frames are outlined. Unless the current frame is one of them, its heaviest becomes current.
    void setSelected(FunctionId function);

    ContextId current() const { return current_; }
    void scrollToCurrent();
    ContextId zoomed() const { return zoomed_; }
    /// Gives the frame the whole width.
    void zoomTo(ContextId frame);
    /// In the viewport; empty if the frame is not drawn.
    QRectF barOf(ContextId frame) const;
    /// Plain text, with the name on its first line.
    QString describe(ContextId frame) const;

Q_SIGNALS:
    void frameChosen(pgolens::ContextId frame);
    void zoomChanged();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    struct Bar {
        /// For a bar that stands for `rest` narrow frames, their parent.
        ContextId frame;
        std::size_t rest = 0;
        std::uint32_t depth = 0;
        double left = 0;
        double width = 0;
    };

    void layOutBars();
    int rowHeight() const;
    QRectF rectOf(const Bar& bar) const;
    const Bar* barAt(QPointF point) const;
    void drawBar(QPainter& painter, const Bar& bar) const;
    void moveTo(ContextId frame);
    ContextId neighbor(int step) const;

    std::shared_ptr<const ContextTree> tree_;
    std::shared_ptr<const FilteredProfile> profile_;
    std::shared_ptr<const FoundFrames> found_;
    /// Row by row, from left to right.
    std::vector<Bar> bars_;
    ContextId zoomed_ = ContextId(0);
    ContextId current_;
    FunctionId selected_;
    bool foldsNames_ = true;
};

} // namespace pgolens
