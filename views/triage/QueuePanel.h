#pragma once

#include "views/explorer/Explorer.h"

#include <QWidget>

#include <set>

class QComboBox;
class QLabel;
class QSpinBox;

namespace pgolens {

class Table;

/// The losses of the current profile, costliest first, and how far the user has come with them.
class QueuePanel : public QWidget {
    Q_OBJECT
public:
    /// Its keys work while `scope` is visible.
    QueuePanel(Explorer& explorer, QWidget* scope);

    /// Takes the explorer's current analysis.
    void reload();
    /// From the next `reload` on, lists only these functions' losses; all if there are none.
    void restrictTo(llvm::ArrayRef<FunctionId> functions) { only_ = {functions.begin(), functions.end()}; }
    /// Selects the first listed loss, unless the current one is listed.
    void goToListed();
    /// The selected function's proposal, else the one that was current, else the first. Null if none is
    /// listed.
    const Proposal* current() const;
    void followSelection();
    /// Selects the next or the previous loss in the table's order.
    void step(int direction);
    /// Selects the next loss without a verdict, wrapping around. False if there is none.
    bool goToUndecided();

Q_SIGNALS:
    /// `current` may have changed without a change in the explorer.
    void relisted();
    void activated();

private:
    QWidget* makeFooter(QWidget* scope);
    void showProgress();
    void showAcceptable();
    /// The rows in the table's order, and the current one's place among them or -1.
    std::pair<llvm::ArrayRef<std::uint32_t>, int> order() const;

    Explorer& explorer_;
    Table* table_;
    QComboBox* shown_;
    QLabel* progress_;
    QSpinBox* leastConfidence_;
    QAction* acceptAll_ = nullptr;
    std::shared_ptr<const Analysis> analysis_;
    std::shared_ptr<const std::vector<const Proposal*>> rows_ =
        std::make_shared<std::vector<const Proposal*>>();
    const Proposal* current_ = nullptr;
    std::set<FunctionId> only_;
};

} // namespace pgolens
