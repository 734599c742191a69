#pragma once

#include "tests/support/Paths.h"
#include "views/shell/View.h"
#include "views/widgets/Table.h"

#include <QDir>
#include <QMainWindow>

namespace pgolens::test {

/// The example's new code with its old instrumentation and MemProf profiles, and the old code as baseline.
Inputs exampleInputs();
/// A corpus case's new IR with one of its profiles, as in ("boost", "old/instr.profdata").
Inputs corpusInputs(const QString& name, const QString& profile, bool withBaseline = false);

/// Where the window keeps unsaved decisions.
QDir draftFolder();

/// Runs the event loop until no view has work left. It ends the test program if that never happens.
void waitUntilIdle();

/// The real window, shown at 1366x768 with settings of its own. Its methods return once it is idle.
class TestWindow {
public:
    TestWindow();
    explicit TestWindow(const Inputs& inputs);
    ~TestWindow();

    QMainWindow& window() const { return *window_; }
    Explorer& explorer() const;
    /// What the window has reported as errors.
    const QStringList& errors() const { return errors_; }

    /// Inputs that fail to load end the test program.
    void open(const Inputs& inputs);
    View* showView(const QString& name) const;
    void showProfile(ProfileKind kind) const;
    /// Selects the heaviest function whose full name holds `part`.
    FunctionId select(const QString& part) const;
    /// Triggers the menu action with this text, given without "&" and "…".
    void trigger(const QString& text) const;

    /// The widget with this object name; a table's is its title. A missing one ends the test program.
    template <typename Widget>
    Widget* find(const QString& name) const {
        auto* widget = window_->findChild<Widget*>(name);
        if (widget == nullptr)
            qFatal("the window has no widget called %s", qPrintable(name));
        return widget;
    }

private:
    std::unique_ptr<QMainWindow> window_;
    QStringList errors_;
};

/// The text that a table shows at a position, in the column with this title.
QString cellText(const Table* table, int position, const QString& column);
QStringList columnTexts(const Table* table, const QString& column);
void clickRow(const Table* table, int position);
void clickHeader(const Table* table, const QString& column);
/// The text of all visible labels within a widget, one on each line.
QString visibleText(const QWidget* widget);

/// Calls `answer` with the next modal dialog, once it is open. Call it before what opens the dialog.
void whenDialogOpens(std::function<void(QDialog&)> answer);
/// Enters `path` in the next file dialog, and accepts it.
void answerFileDialog(const QString& path);

} // namespace pgolens::test
