#pragma once

#include "views/explorer/Explorer.h"
#include "views/triage/sheet/Sheet.h"

#include <QWidget>

class QButtonGroup;
class QComboBox;
class QLabel;

namespace pgolens {

class SheetView;
class ShortLabel;

/// A proposal's trained and today's code side by side, with the controls for walking and pinning them.
class SheetPane : public QWidget {
    Q_OBJECT
public:
    explicit SheetPane(Explorer& explorer);

    /// One of the current analysis's proposals. Null for none.
    void showProposal(const Proposal* proposal);

Q_SIGNALS:
    /// The user wants to go back to the queue.
    void left();

private:
    QWidget* makeControls();
    void load();
    void listCallees(const Sheet& sheet);
    void openCallee(std::optional<std::size_t> index);
    void openNextCallee();
    void showState();
    void selectLine();
    void pin(Spot one, Spot other);
    void unpin();

    Explorer& explorer_;
    SheetView* view_;
    QButtonGroup* grains_ = nullptr;
    /// The function, then its changed callees.
    QComboBox* callees_;
    QLabel* differences_;
    ShortLabel* pair_;
    ShortLabel* evidence_;
    QAction* pin_ = nullptr;
    QAction* unpin_ = nullptr;
    QAction* next_ = nullptr;
    /// Its grain is the user's choice, and its analysis is null while nothing is shown.
    SheetRequest request_;
    Runner runner_;
};

} // namespace pgolens
