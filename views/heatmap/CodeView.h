#pragma once

#include "core/match/State.h"
#include "views/background/Runner.h"
#include "views/heatmap/Syntax.h"

#include <QAbstractScrollArea>

namespace pgolens {

class SearchBox;

/// One line of code with its gutter. All text is plain.
struct CodeRow {
    enum class Style : std::uint8_t { Code, InComment, Label, Metadata };

    QString text;
    Style style = Style::Code;
    /// The source line; 0 for none.
    std::uint32_t number = 0;
    QString count;
    /// From 0 to 1; none for a line without a count.
    std::optional<double> heat;
    /// From -1 to 1, where it is coloured by the difference to a second profile in place of its heat.
    std::optional<double> change;
    /// Its glyph is shown for a loss.
    State state = State::Unknown;
    /// It belongs to another function than the one that is selected.
    bool isForeign = false;

    /// With its title on the first line.
    QString description;
};

/// Read-only code with a gutter of counts and states. Rows are asked for as they are painted, so size costs
/// nothing.
class CodeView : public QAbstractScrollArea {
    Q_OBJECT
public:
    CodeView(const QString& name, Language language);

    /// For the rows that are set next.
    void setLanguage(Language language) { language_ = language; }
    /// A search calls `rowAt` on another thread.
    void setRows(int count, std::function<CodeRow(int)> rowAt);
    /// Marks the rows that belong to a line of another view.
    void setLinked(std::function<bool(int)> isLinked);
    bool isLinked(int row) const { return isLinked_ && isLinked_(row); }
    /// Plain text in place of rows.
    void setMessage(const QString& message);
    int rowCount() const { return rowCount_; }
    CodeRow row(int index) const { return rowAt_(index); }

    /// -1 for none.
    int current() const { return current_; }
    /// Brings it into view, without a signal.
    void setCurrent(int row);
    /// Shows the start of a function, or its hottest row if that is not on the same page.
    void openAt(int start, int hottest);
    int visibleRows() const;
    /// In the viewport.
    QRect rectOf(int row) const;

Q_SIGNALS:
    void rowChosen(int row);
    void rowActivated();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    int rowHeight() const;
    int rowAt(int y) const;
    void choose(int row);
    /// Goes to the first row from `start` on that the search finds, wrapping around.
    void find(int start, int step);
    void drawGutter(QPainter& painter, const CodeRow& row, QRect& area) const;
    /// Returns the text's width.
    int drawCode(QPainter& painter, const CodeRow& row, const QRect& area) const;

    Language language_;
    QFont codeFont_;
    int rowCount_ = 0;
    std::function<CodeRow(int)> rowAt_;
    std::function<bool(int)> isLinked_;
    QString message_;
    int current_ = -1;
    int numberWidth_ = 0;
    SearchBox* search_;
    Runner finder_;
};

} // namespace pgolens
