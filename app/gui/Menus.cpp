#include "app/gui/Menus.h"

#include "app/gui/Exports.h"
#include "app/gui/dialogs/FunctionFinder.h"
#include "app/gui/dialogs/Help.h"
#include "app/gui/dialogs/Preferences.h"
#include "app/gui/frame/Workbench.h"
#include "app/gui/opening/InputWatcher.h"
#include "app/gui/opening/Opener.h"
#include "views/shell/ViewGroups.h"
#include "views/sources/Sources.h"
#include "views/text/Text.h"

#include <QtWidgets>

namespace pgolens {
namespace {

constexpr const char* themeSetting = "theme";

class MenuBuilder : WindowParts {
    Q_DECLARE_TR_FUNCTIONS(Menus)
public:
    explicit MenuBuilder(const WindowParts& parts) : WindowParts(parts) {}

    void build() {
        QMenuBar& bar = *window.menuBar();
        fillFile(*bar.addMenu(tr("&File")));
        fillEdit(*bar.addMenu(tr("&Edit")));
        fillView(*bar.addMenu(tr("&View")));
        fillGo(*bar.addMenu(tr("&Go")));
        QMenu* tools = bar.addMenu(tr("&Tools"));
        addViewActions(*tools, Menu::Tools);
        tools->menuAction()->setVisible(!tools->isEmpty());
        QMenu& help = *bar.addMenu(tr("&Help"));
        add(help, tr("&Glossary"), "F1", [parent = &window] { showGlossary(parent); });
        add(help, tr("&Keyboard Shortcuts"), "Ctrl+/", [parent = &window] { showShortcuts(parent); });
        add(help, tr("&About pgolens"), "", [parent = &window] { showAbout(parent); });
        workbench.addHeader(buttons_);
        QObject::connect(
            &explorer, &Explorer::actionRequested, &bar,
            [&bar](const QString& name) { bar.findChild<QAction*>(name)->trigger(); },
            // The button that asks may be gone before the action's dialog closes.
            Qt::QueuedConnection);
    }

private:
    using Condition = bool (*)(const Explorer&);
    static bool isOpen(const Explorer& state) { return !state.analyses().empty(); }
    static bool hasSelection(const Explorer& state) { return static_cast<bool>(state.selection().function); }

    QAction* add(QMenu& menu, const QString& text, const QString& keys, const std::function<void()>& run,
                 Condition condition = nullptr) {
        QAction* action = menu.addAction(text, QKeySequence(keys), &window, run);
        if (!keys.isEmpty())
            action->setToolTip(action->toolTip() + " (" + keys + ')');
        if (condition != nullptr) {
            action->setEnabled(false);
            QObject::connect(&explorer, &Explorer::changed, action, [action, condition, state = &explorer] {
                action->setEnabled(condition(*state));
            });
        }
        return action;
    }

    /// A switch that is on at first, and is remembered.
    static void addSwitch(QMenu& menu, const QString& text, const QString& keys, const char* setting,
                          const std::function<void(bool)>& apply) {
        QAction* action = menu.addAction(text, QKeySequence(keys));
        action->setCheckable(true);
        action->setChecked(QSettings().value(setting, true).toBool());
        apply(action->isChecked());
        QObject::connect(action, &QAction::toggled, [setting, apply](bool checked) {
            QSettings().setValue(setting, checked);
            apply(checked);
        });
    }

    void addViewActions(QMenu& menu, Menu which) {
        menu.addSeparator();
        for (const View* view : workbench.views())
            for (const auto& [place, action] : view->menuActions())
                if (place == which)
                    menu.addAction(action);
        menu.addSeparator();
    }

    void fillFile(QMenu& menu) {
        add(menu, tr("&Open…"), "Ctrl+O", std::bind_front(&Opener::askForInputs, &opener));
        add(menu, tr("Open &Project or Files…"), "Ctrl+Shift+O",
            std::bind_front(&Opener::askForProject, &opener));
        QMenu* recent = menu.addMenu(tr("Open &Recent"));
        QObject::connect(recent, &QMenu::aboutToShow,
                         [recent, target = &opener] { listRecent(*recent, *target); });
        add(menu, tr("Open the Exa&mple"), "", std::bind_front(&Opener::openExample, &opener));
        menu.addSeparator();
        add(menu, tr("Change &Inputs…"), "Ctrl+I", std::bind_front(&Opener::askToChangeInputs, &opener),
            isOpen)
            ->setObjectName("change inputs");
        add(menu, tr("Re&load"), "F5", [state = &explorer] { state->changeInputs(state->inputs()); }, isOpen);
        addSwitch(menu, tr("Reload &When Files Change"), "", "reloadsOnChange",
                  std::bind_front(&InputWatcher::setEnabled, &watcher));
        addViewActions(menu, Menu::File);
        buttons_.exports = menu.addMenu(tr("&Export"));
        addExportActions(*buttons_.exports, &window, explorer);
        addViewActions(*buttons_.exports, Menu::Export);
        menu.addSeparator();
        add(menu, tr("&Close"), "Ctrl+W", [state = &explorer] { state->open({}); }, isOpen);
        add(menu, tr("&Quit"), "Ctrl+Q", [target = &window] { target->close(); });
    }

    static void listRecent(QMenu& menu, Opener& target) {
        menu.clear();
        const QList<RecentEntry> entries = recentEntries();
        for (const RecentEntry& entry : entries)
            menu.addAction(entry.title().replace('&', "&&"), &target,
                           [&target, entry] { target.openRecent(entry); });
        menu.addSeparator();
        menu.addAction(tr("&Clear the List"), forgetRecent)->setEnabled(!entries.isEmpty());
    }

    void fillEdit(QMenu& menu) {
        QAction* undo = explorer.undoStack().createUndoAction(&window, tr("&Undo"));
        QAction* redo = explorer.undoStack().createRedoAction(&window, tr("&Redo"));
        undo->setShortcut(QKeySequence("Ctrl+Z"));
        redo->setShortcuts({QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")});
        menu.addActions({undo, redo});
        addViewActions(menu, Menu::Edit);
        add(
            menu, tr("Copy &Symbol"), "Ctrl+Alt+C",
            [state = &explorer] {
                const FunctionMatch& function = *state->selectedFunction();
                QApplication::clipboard()->setText(toQt(labelOf(function.name, function.guid)));
            },
            hasSelection);
        add(
            menu, tr("Open in &Editor"), "F4",
            [state = &explorer] { openInEditor(*state, state->selection()); }, hasSelection);
        menu.addSeparator();
        add(menu, tr("&Preferences…"), "Ctrl+,",
            [parent = &window, state = &explorer] { showPreferences(parent, *state); });
    }

    void fillView(QMenu& menu) {
        std::size_t lastPlace = 0;
        for (const auto& [index, view] : llvm::enumerate(registeredViews())) {
            if (const std::size_t place = groupOfView(view.info.name).place;
                std::exchange(lastPlace, place) != place)
                menu.addSeparator();
            add(
                menu, view.info.title, index < 10 ? "Ctrl+" + QString::number((index + 1) % 10) : QString(),
                [state = &explorer, name = view.info.name] { state->showView(name); }, isOpen);
            for (const std::string& pane : view.info.panes)
                add(
                    menu, tr("%1: %2").arg(view.info.title, paneTitle(pane)), "",
                    [state = &explorer, name = toQt(pane)] { state->showView(name); }, isOpen);
        }
        addViewActions(menu, Menu::View);
        workbench.sitesToggle()->setShortcut(QKeySequence("Ctrl+J"));
        menu.addAction(workbench.sitesToggle());
        addSwitch(menu, tr("Fold Te&mplate Arguments"), "Ctrl+T", "foldsNames",
                  std::bind_front(&Explorer::setFoldsNames, &explorer));
        QMenu* themes = menu.addMenu(tr("&Theme"));
        auto* group = new QActionGroup(themes);
        const std::pair<QString, QString> choices[] = {
            {tr("&Desktop's"), ""}, {tr("&Light"), "light"}, {tr("D&ark"), "dark"}};
        for (const auto& choice : choices) {
            QAction* action =
                group->addAction(add(*themes, choice.first, "", [state = &explorer, name = choice.second] {
                    QSettings().setValue(themeSetting, name);
                    applyChosenTheme(*state);
                }));
            action->setCheckable(true);
            action->setChecked(QSettings().value(themeSetting).toString() == choice.second);
        }
    }

    void fillGo(QMenu& menu) {
        buttons_.back = add(menu, tr("&Back"), "Alt+Left", std::bind_front(&Explorer::goBack, &explorer),
                            [](const Explorer& state) { return state.history().canGoBack(); });
        buttons_.forward =
            add(menu, tr("&Forward"), "Alt+Right", std::bind_front(&Explorer::goForward, &explorer),
                [](const Explorer& state) { return state.history().canGoForward(); });
        buttons_.find = add(
            menu, tr("F&ind Function…"), "Ctrl+P",
            [parent = &window, state = &explorer] { showFunctionFinder(parent, *state); }, isOpen);
        menu.addSeparator();
        add(
            menu, tr("Next &Profile"), "Ctrl+Shift+P",
            [state = &explorer] {
                state->setCurrentIndex((state->currentIndex() + 1) % state->analyses().size());
            },
            [](const Explorer& state) { return state.analyses().size() > 1; });
        add(menu, tr("&Next Pane"), "F6", std::bind_front(&Workbench::focusNextPane, &workbench), isOpen);
    }

    Workbench::Buttons buttons_;
};

} // namespace

void addMenus(const WindowParts& parts) {
    MenuBuilder(parts).build();
}

void applyChosenTheme(Explorer& explorer) {
    // Asked once, before our own palette replaces the desktop's.
    static const bool desktopIsDark = QApplication::palette().color(QPalette::Window).lightnessF() < 0.5F;
    const QString chosen = QSettings().value(themeSetting).toString();
    explorer.setDarkTheme(chosen.isEmpty() ? desktopIsDark : chosen == "dark");
}

} // namespace pgolens
