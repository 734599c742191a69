#include "views/heatmap/CodeView.h"

#include "core/diagram/Labels.h"
#include "views/drawing/Drawing.h"
#include "views/drawing/SearchBox.h"
#include "views/theme/Theme.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QStyle>
#include <QToolTip>

namespace pgolens {
namespace {

/// Generated code has lines of megabytes.
constexpr qsizetype longestLine = 1000;
constexpr int tabWidth = 4;

QColor fillOf(const CodeRow& row) {
    return row.change ? blend(theme().surface, theme().difference(*row.change), 0.6)
           : row.heat ? theme().heat(*row.heat)
                      : theme().window;
}

} // namespace

CodeView::CodeView(const QString& name, Language language)
    : language_(language), codeFont_(codeFont()), search_(new SearchBox(this, tr("Find: %1").arg(name))) {
    setObjectName(name);
    setAccessibleName(name);
    setFrameShape(QFrame::NoFrame);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    horizontalScrollBar()->setSingleStep(24);
    scopedAction(this, tr("Copy line"), tr("Copy the current line"), {QKeySequence::Copy}, [this] {
        if (current_ >= 0)
            QGuiApplication::clipboard()->setText(row(current_).text);
    });
    search_->setParent(this);
    search_->hide();
    connect(search_, &SearchBox::dismissed, search_, &QWidget::hide);
    connect(search_, &QLineEdit::textChanged, this,
            [this] { find(std::max(current_, verticalScrollBar()->value()), 1); });
    connect(search_, &SearchBox::stepped, this, [this](int step) { find(current_ + step, step); });
}

void CodeView::setRows(int count, std::function<CodeRow(int)> rowAt) {
    rowCount_ = count;
    rowAt_ = std::move(rowAt);
    isLinked_ = {};
    finder_.cancel();
    current_ = current_ < count ? current_ : -1;
    horizontalScrollBar()->setRange(0, 0);
    resizeEvent(nullptr);
    viewport()->update();
}

void CodeView::setLinked(std::function<bool(int)> isLinked) {
    isLinked_ = std::move(isLinked);
    viewport()->update();
}

void CodeView::find(int start, int step) {
    viewport()->update();
    search_->setFound(true);
    if (search_->text().isEmpty())
        return finder_.cancel();
    finder_.run(
        [start, step, count = rowCount_, rowAt = rowAt_, wanted = search_->expression()](Job& job) {
            for (int tried = 0; tried < count && !job.isCancelled(); ++tried)
                if (const int row = (start + tried * step + 2 * count) % count;
                    rowAt(row).text.contains(wanted))
                    return row;
            return -1;
        },
        [this](int row) {
            search_->setFound(row >= 0);
            if (row >= 0)
                choose(row);
        });
}

void CodeView::setMessage(const QString& message) {
    message_ = message;
    announce(this, message);
    setRows(0, {});
}

int CodeView::rowHeight() const {
    return QFontMetrics(codeFont_).height() + 2;
}

int CodeView::visibleRows() const {
    return std::max(1, viewport()->height() / rowHeight());
}

QRect CodeView::rectOf(int row) const {
    return {0, (row - verticalScrollBar()->value()) * rowHeight(), viewport()->width(), rowHeight()};
}

int CodeView::rowAt(int y) const {
    const int row = verticalScrollBar()->value() + y / rowHeight();
    return row < rowCount_ ? row : -1;
}

void CodeView::openAt(int start, int hottest) {
    verticalScrollBar()->setValue(hottest - start < visibleRows() * 3 / 4 ? start - 1
                                                                          : hottest - visibleRows() / 3);
}

void CodeView::setCurrent(int row) {
    current_ = row < rowCount_ ? row : -1;
    viewport()->update();
    if (current_ < 0)
        return;
    const int top = verticalScrollBar()->value();
    if (row < top - 1 || row > top + visibleRows())
        verticalScrollBar()->setValue(row - visibleRows() / 3);
    else
        verticalScrollBar()->setValue(std::clamp(top, row - visibleRows() + 1, row));
    const CodeRow shown = rowAt_(row);
    announce(this, shown.text.left(longestLine).trimmed() + '\n' + shown.description);
}

void CodeView::resizeEvent(QResizeEvent* /*event*/) {
    verticalScrollBar()->setPageStep(visibleRows());
    verticalScrollBar()->setRange(0, std::max(0, rowCount_ - visibleRows()));
    horizontalScrollBar()->setPageStep(viewport()->width());
    search_->setGeometry(QStyle::alignedRect(Qt::LeftToRight, Qt::AlignTop | Qt::AlignRight,
                                             {search_->maximumWidth(), search_->sizeHint().height()},
                                             viewport()->geometry().adjusted(6, 6, -6, 0)));
}

/// Takes the gutter's width off `area`.
void CodeView::drawGutter(QPainter& painter, const CodeRow& row, QRect& area) const {
    const QFontMetrics metrics(codeFont_);
    const auto take = [&](int width) {
        const QRect cell(area.topLeft(), QSize(width, area.height()));
        area.setLeft(cell.right() + 1);
        return cell;
    };
    const QRect count = take(metrics.horizontalAdvance("999 KiB") + 14);
    const QColor fill = fillOf(row);
    painter.fillRect(count, row.isForeign ? blend(fill, theme().window, 0.6) : fill);
    painter.setFont(codeFont_);
    painter.setPen(row.isForeign || !row.heat ? theme().mutedText : theme().text);
    painter.drawText(count.adjusted(0, 0, -4, 0), Qt::AlignRight | Qt::AlignVCenter, row.count);

    const QRect mark = take(metrics.height() + 7);
    if (isLoss(row.state) || row.state == State::Matched)
        painter.fillRect(QRect(mark.topLeft(), QSize(3, mark.height())),
                         blend(theme().state(row.state), theme().surface, row.isForeign ? 0.6 : 0));
    if (isLoss(row.state) && !row.count.isEmpty()) {
        painter.setPen(theme().state(row.state));
        painter.drawText(mark.adjusted(4, 0, -3, 0), Qt::AlignCenter, stateGlyph(row.state));
    }

    const QRect number = take(numberWidth_ + 10);
    painter.setPen(theme().mutedText);
    if (row.number > 0)
        painter.drawText(number.adjusted(0, 0, -10, 0), Qt::AlignRight | Qt::AlignVCenter,
                         QString::number(row.number));
}

int CodeView::drawCode(QPainter& painter, const CodeRow& row, const QRect& area) const {
    QFont font = codeFont_;
    font.setBold(row.style == CodeRow::Style::Label);
    QTextLayout layout(row.text.left(longestLine), font);
    QTextOption option;
    option.setWrapMode(QTextOption::NoWrap);
    option.setTabStopDistance(QFontMetricsF(font).horizontalAdvance(' ') * tabWidth);
    layout.setTextOption(option);
    QList<QTextLayout::FormatRange> formats;
    if (row.style != CodeRow::Style::Metadata)
        formats = highlight(layout.text(), language_, row.style == CodeRow::Style::InComment);
    if (!search_->text().isEmpty()) {
        QTextCharFormat found;
        found.setBackground(theme().color(wash(stateShade(State::Suspect), 0.8)));
        for (const QRegularExpressionMatch& match : search_->expression().globalMatch(layout.text()))
            formats.push_back({int(match.capturedStart()), int(match.capturedLength()), found});
    }
    layout.setFormats(formats);
    layout.beginLayout();
    const QTextLine line = layout.createLine();
    layout.endLayout();

    painter.setPen(row.style == CodeRow::Style::Metadata ? theme().accent : theme().text);
    painter.setClipRect(area);
    layout.draw(&painter, QPointF(area.left() - horizontalScrollBar()->value(), area.top() + 1));
    painter.setClipping(false);
    return qCeil(line.naturalTextWidth());
}

void CodeView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), theme().surface);
    if (rowCount_ == 0) {
        painter.setPen(theme().mutedText);
        painter.drawText(viewport()->rect().adjusted(24, 0, -24, 0), Qt::AlignCenter | Qt::TextWordWrap,
                         message_);
        return;
    }
    const int top = verticalScrollBar()->value();
    std::vector<CodeRow> rows;
    numberWidth_ = 0;
    for (int index = top; index < std::min(rowCount_, top + visibleRows() + 1); ++index) {
        const QString number = QString::number(std::max(rows.emplace_back(rowAt_(index)).number, 999U));
        numberWidth_ = std::max(numberWidth_, QFontMetrics(codeFont_).horizontalAdvance(number));
    }
    int overflow = 0;
    for (const auto& [offset, row] : llvm::enumerate(rows)) {
        const int index = top + int(offset);
        QRect area = rectOf(index);
        if (index == current_ || isLinked(index))
            painter.fillRect(area, blend(theme().selection, theme().surface, index == current_ ? 0 : 0.35));
        else if (row.heat && !row.isForeign)
            painter.fillRect(area, blend(theme().surface, fillOf(row), 0.16));
        if (row.style == CodeRow::Style::Label)
            painter.fillRect(QRect(area.topLeft(), QSize(area.width(), 1)), theme().border);
        drawGutter(painter, row, area);
        overflow = std::max(overflow, drawCode(painter, row, area) + 8 - area.width());
    }
    if (current_ >= 0 && hasFocus()) {
        painter.setPen(theme().accent);
        painter.drawRect(rectOf(current_).adjusted(0, 0, -1, -1));
    }
    // Measuring every line would cost what painting only some saves, so the range grows as lines are seen.
    horizontalScrollBar()->setMaximum(std::max(horizontalScrollBar()->maximum(), overflow));
}

void CodeView::choose(int row) {
    if (rowCount_ == 0)
        return;
    setCurrent(std::clamp(row, 0, rowCount_ - 1));
    Q_EMIT rowChosen(current_);
}

void CodeView::keyPressEvent(QKeyEvent* event) {
    const int from = current_ >= 0 ? current_ : verticalScrollBar()->value();
    switch (event->key()) {
    case Qt::Key_Up:
        return choose(from - 1);
    case Qt::Key_Down:
        return choose(from + 1);
    case Qt::Key_PageUp:
        return choose(from - visibleRows());
    case Qt::Key_PageDown:
        return choose(from + visibleRows());
    case Qt::Key_Home:
        return choose(0);
    case Qt::Key_End:
        return choose(rowCount_ - 1);
    case Qt::Key_Return:
    case Qt::Key_Enter:
        Q_EMIT rowActivated();
        return;
    default:
        return QAbstractScrollArea::keyPressEvent(event);
    }
}

void CodeView::mousePressEvent(QMouseEvent* event) {
    if (const int row = rowAt(event->pos().y()); row >= 0)
        choose(row);
}

void CodeView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (rowAt(event->pos().y()) >= 0)
        Q_EMIT rowActivated();
}

bool CodeView::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QAbstractScrollArea::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const int row = rowAt(help->pos().y());
    QToolTip::showText(help->globalPos(), row < 0 ? QString() : toolTipFromLines(rowAt_(row).description),
                       viewport());
    return true;
}

} // namespace pgolens
