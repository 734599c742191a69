#pragma once

#include "views/explorer/Explorer.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QStackedLayout;

namespace pgolens {

enum class Menu : std::uint8_t { File, Export, Edit, View, Tools };

/// A part of the window that follows the `Explorer`, and does so only while it is visible.
/// Views are made when the window opens, so a constructor only lays out widgets in `body()`.
class View : public QWidget {
    Q_OBJECT
public:
    explicit View(Explorer& explorer);

    const std::vector<std::pair<Menu, QAction*>>& menuActions() const { return menuActions_; }
    /// What is shown in place of the body; empty if the body is shown.
    QString notice() const;
    /// Shows one of the panes that its `ViewInfo` names.
    virtual void showPane(const QString& name);
    /// What takes the place of the function list while the view shows its body; null for most views.
    QWidget* sidePanel() const { return sidePanel_; }

Q_SIGNALS:
    void noticeChanged();

protected:
    /// `changes` holds all that changed since the last call, and everything on the first.
    /// It is called from the event loop, never from within the call that made the change, and only if
    /// there is an analysis and `whyUnavailable` is empty.
    virtual void refresh(Changes changes) = 0;
    /// Plain text that says why the view has no meaning for this profile, and what would give it one.
    virtual QString whyUnavailable(const Analysis& analysis) const;

    Explorer& explorer() const { return explorer_; }
    QWidget* body() const { return body_; }
    /// Call it in the constructor. The action is in the menu whichever view is shown.
    void addMenuAction(Menu menu, QAction* action) { menuActions_.emplace_back(menu, action); }
    /// Call it in the constructor. The window takes the panel over.
    void setSidePanel(QWidget* panel) { sidePanel_ = panel; }

    void showEvent(QShowEvent* event) override;

private:
    void scheduleCatchUp();
    void catchUp();
    std::optional<std::size_t> firstAvailable() const;

    Explorer& explorer_;
    QStackedLayout* pages_;
    QWidget* body_;
    QLabel* notice_;
    QPushButton* switchButton_;
    QWidget* sidePanel_ = nullptr;
    std::vector<std::pair<Menu, QAction*>> menuActions_;
    Changes pending_ = allChanges;
    std::optional<Busy> scheduled_;
};

struct ViewInfo {
    /// For `--view` and `Explorer::showView`, and the view's object name.
    const char* name = "";
    const char* title = "";
    /// Within its group (see `groupOfView`), tabs are in rising order of this.
    int place = 0;
    /// One sentence for the tab's tooltip.
    const char* summary = "";
    /// Whether the table of the selected function's sites is below it, until the user says otherwise.
    bool showsSites = false;
    /// Further names for `--view` and `Explorer::showView`, which show the view and call `showPane`.
    std::vector<std::string> panes;
};

struct RegisteredView {
    ViewInfo info;
    View* (*create)(Explorer&) = nullptr;
};

void registerView(const RegisteredView& view);
/// In the order of their tabs.
const std::vector<RegisteredView>& registeredViews();

/// A view's file gives it a tab with `const ViewRegistration<MyView> registration({"name", "Title", 20});`.
template <typename Type>
struct ViewRegistration {
    explicit ViewRegistration(const ViewInfo& info) {
        registerView({info, [](Explorer& explorer) -> View* { return new Type(explorer); }});
    }
};

} // namespace pgolens
