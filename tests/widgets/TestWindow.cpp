#include "tests/widgets/TestWindow.h"

#include "app/gui/MainWindow.h"
#include "app/gui/opening/Example.h"
#include "views/explorer/FindFunctions.h"

#include <QAbstractItemModelTester>
#include <QTest>
#include <QtWidgets>

namespace pgolens::test {
namespace {

int columnOf(const Table* table, const QString& title) {
    for (int column = 0; column < table->model()->columnCount(); ++column)
        if (table->model()->headerData(column, Qt::Horizontal, Qt::DisplayRole) == title)
            return column;
    qFatal("the table %s has no column %s", qPrintable(table->objectName()), qPrintable(title));
}

QAction* findAction(const QList<QAction*>& actions, const QString& text) {
    for (QAction* action : actions) {
        if (action->menu() == nullptr && action->text().remove('&').remove(u'…') == text)
            return action;
        if (QAction* inner = action->menu() ? findAction(action->menu()->actions(), text) : nullptr)
            return inner;
    }
    return nullptr;
}

} // namespace

Inputs exampleInputs() {
    return withExampleFiles();
}

Inputs corpusInputs(const QString& name, const QString& profile, bool withBaseline) {
    Inputs inputs;
    inputs.code = {corpusPath(name, "new/ir").toStdString()};
    inputs.profiles = {corpusPath(name, profile).toStdString()};
    if (withBaseline)
        inputs.baselines = {corpusPath(name, "old/ir").toStdString()};
    return inputs;
}

QDir draftFolder() {
    return QFileInfo(QSettings().fileName()).dir().filePath("unsaved");
}

void waitUntilIdle() {
    constexpr int limitMs = 500'000;
    QCoreApplication::processEvents();
    if (!QTest::qWaitFor([] { return !Busy::any(); }, limitMs))
        qFatal("the window stays busy");
    QCoreApplication::processEvents();
    // A new size reaches one more of the nested layouts in each round, as when a load replaces its preview.
    constexpr int deepestLayout = 16;
    for (int round = 0; round < deepestLayout; ++round)
        QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
}

TestWindow::TestWindow() {
    QCoreApplication::setOrganizationName("pgolens-tests");
    QSettings().clear();
    // The unsaved decisions of a run that was killed would come back, and the window would ask about them.
    [[maybe_unused]] static const bool hasNoOldDrafts = draftFolder().removeRecursively();
    window_ = std::make_unique<MainWindow>();
    QObject::connect(&explorer(), &Explorer::failed, window_.get(),
                     [this](const QString& error) { errors_ << error; });
    for (TableModel* model : window_->findChildren<TableModel*>())
        new QAbstractItemModelTester(model, model);
    window_->resize(1366, 768);
    window_->show();
    window_->activateWindow();
    if (!QTest::qWaitForWindowActive(window_.get()))
        qFatal("the window does not become active");
    waitUntilIdle();
}

TestWindow::TestWindow(const Inputs& inputs) : TestWindow() {
    open(inputs);
}

void TestWindow::open(const Inputs& inputs) {
    explorer().open(inputs);
    waitUntilIdle();
    if (!errors_.isEmpty())
        qFatal("%s", qPrintable(errors_.join('\n')));
}

TestWindow::~TestWindow() {
    window_.reset();
}

Explorer& TestWindow::explorer() const {
    return static_cast<MainWindow&>(*window_).explorer();
}

View* TestWindow::showView(const QString& name) const {
    explorer().showView(name);
    waitUntilIdle();
    for (const RegisteredView& view : registeredViews())
        if (name == view.info.name || llvm::is_contained(view.info.panes, name.toStdString()))
            return find<View>(view.info.name);
    qFatal("there is no view called %s", qPrintable(name));
}

void TestWindow::showProfile(ProfileKind kind) const {
    for (const auto& [index, analysis] : llvm::enumerate(explorer().analyses())) {
        if (analysis->match().kind == kind) {
            explorer().setCurrentIndex(index);
            return waitUntilIdle();
        }
    }
    qFatal("no %s is open", describeKind(kind).str().c_str());
}

FunctionId TestWindow::select(const QString& part) const {
    const std::vector<FunctionId> found = findFunctions(*explorer().match(), part, 1, Job());
    if (found.empty())
        qFatal("no function is called %s", qPrintable(part));
    explorer().select({.function = found.front()});
    waitUntilIdle();
    return found.front();
}

void TestWindow::trigger(const QString& text) const {
    QAction* action = findAction(window_->menuBar()->actions(), text);
    if (action == nullptr || !action->isEnabled())
        qFatal("the menus have no enabled action %s", qPrintable(text));
    action->trigger();
    waitUntilIdle();
}

QString cellText(const Table* table, int position, const QString& column) {
    return table->model()->index(position, columnOf(table, column)).data().toString();
}

QStringList columnTexts(const Table* table, const QString& column) {
    QStringList texts;
    for (int position = 0; position < table->model()->rowCount(); ++position)
        texts << cellText(table, position, column);
    return texts;
}

void clickRow(const Table* table, int position) {
    QTableView* grid = table->grid();
    const QModelIndex index = table->model()->index(position, 0);
    grid->scrollTo(index);
    QTest::mouseClick(grid->viewport(), Qt::LeftButton, {}, grid->visualRect(index).center());
    waitUntilIdle();
}

void clickHeader(const Table* table, const QString& column) {
    QHeaderView* header = table->grid()->horizontalHeader();
    const int section = columnOf(table, column);
    const QPoint middle(header->sectionViewportPosition(section) + header->sectionSize(section) / 2, 8);
    QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, middle);
    waitUntilIdle();
}

QString visibleText(const QWidget* widget) {
    QStringList lines;
    for (const QLabel* label : widget->findChildren<QLabel*>())
        if (label->isVisible())
            lines << (label->textFormat() == Qt::PlainText
                          ? label->text()
                          : QTextDocumentFragment::fromHtml(label->text()).toPlainText());
    for (const QTextBrowser* browser : widget->findChildren<QTextBrowser*>())
        if (browser->isVisible())
            lines << browser->toPlainText();
    return lines.join('\n');
}

void whenDialogOpens(std::function<void(QDialog&)> answer) {
    auto* poll = new QTimer(qApp);
    QObject::connect(
        poll, &QTimer::timeout, poll,
        [poll, answer = std::move(answer), before = QPointer(QApplication::activeModalWidget())] {
            auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
            if (dialog == nullptr || dialog == before)
                return;
            poll->stop();
            answer(*dialog);
            poll->deleteLater();
        });
    poll->start(10);
}

void answerFileDialog(const QString& path) {
    whenDialogOpens([path](QDialog& dialog) {
        // A selected file would count for more than the text.
        for (QAbstractItemView* view : dialog.findChildren<QAbstractItemView*>())
            view->clearSelection();
        dialog.findChild<QLineEdit*>("fileNameEdit")->setText(path);
        dialog.accept();
    });
}

} // namespace pgolens::test
