#pragma once

#include "core/diagnose/LossGroups.h"
#include "views/background/Runner.h"
#include "views/explorer/Explorer.h"

#include <QWidget>

#include <memory>
#include <vector>

class QComboBox;
class QLabel;

namespace pgolens {

class ShortLabel;
class Table;

/// The losses of the current profile by their cause, and the controls that decide a group at once. It hides
/// itself while no two losses have a cause in common.
class GroupsPanel : public QWidget {
    Q_OBJECT
public:
    /// Its keys work while `scope` is visible.
    GroupsPanel(Explorer& explorer, QWidget* scope);

    /// Says what the chosen group has in common, and holds its buttons. The view gives it a place.
    QWidget* bar() const { return bar_; }
    /// Looks for the causes in the background. They then stay, so that no group changes under a decision.
    void findCauses();
    /// Takes the explorer's current analysis.
    void showVerdicts();

    /// Null while all losses are listed.
    const LossGroup* current() const;
    /// Null if none is known.
    const LossCause* causeOf(FunctionId function) const;

Q_SIGNALS:
    /// `current` is another group.
    void groupChosen();
    void causesFound();

private:
    struct Listing;

    QWidget* makeBar();
    void regroup();
    void choose(std::size_t row);
    void step(int direction);

    Explorer& explorer_;
    Table* table_;
    QComboBox* grouping_;
    ShortLabel* title_;
    QLabel* evidence_;
    QWidget* bar_ = nullptr;
    std::vector<std::pair<Verdict, QAction*>> verdicts_;
    std::shared_ptr<const Listing> listing_;
    std::size_t row_ = 0;
    Runner runner_;
};

} // namespace pgolens
