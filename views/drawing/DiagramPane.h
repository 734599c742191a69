#pragma once

#include "views/drawing/DiagramCanvas.h"
#include "views/drawing/Drawing.h"
#include "views/drawing/Legend.h"
#include "views/explorer/Explorer.h"

class QSpinBox;

namespace pgolens {

/// A canvas between a row of controls and a legend. It lays diagrams out in the background, and exports them.
class DiagramPane : public QWidget {
    Q_OBJECT
public:
    /// `name` is the canvas's, and `fileName` the one that is suggested for an export.
    DiagramPane(Explorer& explorer, const QString& name, QString fileName);

    DiagramCanvas* canvas() const { return canvas_; }
    /// Adds a control before those for zoom and export.
    void addControl(QWidget* control);
    QSpinBox* addNumber(const QString& name, const QString& help, int least, int most, int value);
    /// It is followed by the diagram's summary.
    void setKey(std::vector<LegendEntry> key);

    /// Calls `done` with the picture, which is then the caller's to put on the canvas. A newer call, or the
    /// user, may cancel it.
    void layOut(Diagram diagram, std::function<void(std::shared_ptr<const Picture>)> done);
    /// Plain text in place of a diagram.
    void showMessage(const QString& message);
    void cancelLayout() { runner_.cancel(); }
    /// Asks for a file, and writes what is shown to it.
    void exportPicture();

Q_SIGNALS:
    /// The user wants the layout that was cancelled, or that failed.
    void retryRequested();

private:
    void showLegend();
    void stopWith(const QString& message);

    Explorer& explorer_;
    QString fileName_;
    QHBoxLayout* controls_;
    int controlCount_ = 0;
    DiagramCanvas* canvas_;
    Legend* legend_;
    QAction* cancel_;
    QAction* retry_;
    std::vector<LegendEntry> key_;
    /// Of the last diagram that was laid out. Colours are not part of it, so new ones need no new layout.
    std::string shape_;
    std::shared_ptr<const Layout> layout_;
    Runner runner_;
};

} // namespace pgolens
