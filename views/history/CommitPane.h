#pragma once

#include "core/history/History.h"

#include <QWidget>

#include <memory>

class QLabel;
class QTextBrowser;

namespace pgolens {

class Explorer;
class Table;

/// One commit: its subject, its losses, and the lines that caused the chosen one.
class CommitPane : public QWidget {
public:
    explicit CommitPane(Explorer& explorer);

    /// Null for none.
    void setCommit(std::shared_ptr<const CommitCost> cost, bool isTrained);
    /// Draws the lines again, in the theme's colours.
    void showLines();

private:
    /// False if today's match has no such function.
    bool select(std::size_t row);

    Explorer& explorer_;
    QLabel* subject_;
    QLabel* summary_;
    Table* losses_;
    QTextBrowser* lines_;
    std::shared_ptr<const CommitCost> cost_;
};

} // namespace pgolens
