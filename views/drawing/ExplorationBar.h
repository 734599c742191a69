#pragma once

#include "views/explorer/Explorer.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QHBoxLayout;
class QLineEdit;

namespace pgolens {

/// The controls for the explorer's `Exploration`, above a `FilterNotice`. Each view that it changes has one.
class ExplorationBar : public QWidget {
public:
    explicit ExplorationBar(Explorer& explorer);

private:
    void addPattern(QHBoxLayout* row, const QString& name, const QString& label, const QString& help,
                    QString Exploration::* pattern);
    void follow(Changes changes);

    Explorer& explorer_;
    QComboBox* metric_;
    QCheckBox* hidesSystemCode_;
    std::vector<std::pair<QLineEdit*, QString Exploration::*>> patterns_;
};

/// Actions for a context menu, which add the selected function to the focus, hide and prune patterns.
QList<QAction*> filterActions(Explorer& explorer, QObject* parent);

} // namespace pgolens
