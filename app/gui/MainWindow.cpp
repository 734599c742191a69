#include "app/gui/MainWindow.h"

#include "app/gui/Menus.h"
#include "app/gui/dialogs/CommandsDialog.h"
#include "app/gui/dialogs/PathEditors.h"
#include "app/gui/frame/Banner.h"
#include "app/gui/frame/FocusRing.h"
#include "app/gui/frame/WelcomePage.h"
#include "app/gui/frame/Workbench.h"
#include "core/support/Format.h"
#include "views/text/Text.h"
#include "views/widgets/Activity.h"
#include "views/widgets/Widgets.h"

#include <QSvgRenderer>
#include <QtWidgets>

namespace pgolens {
namespace {

constexpr const char* geometrySetting = "geometry";
constexpr const char* sourceRootsSetting = "sourceRoots";

QIcon applicationIcon() {
    QPixmap picture(128, 128);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    QSvgRenderer(u":/pgolens/icons/pgolens.svg"_qs).render(&painter);
    painter.end();
    return picture;
}

QString summaryOf(const Explorer& explorer) {
    const Analysis& analysis = *explorer.analysis();
    const Match& match = analysis.match();
    QStringList parts = {toQt(formatAmount(match.functions.size(), "function"))};
    if (match.program && !explorer.isPreviewing()) {
        parts << toQt(formatAmount(match.program->units().size(), "unit"));
        if (const std::size_t failed = match.program->failedUnits().size(); failed != 0)
            parts << QObject::tr("%1 failed").arg(failed);
        parts << (analysis.baseline ? QObject::tr("with baseline") : QObject::tr("no baseline"));
    }
    return parts.join(u"  ·  "_qs) + ' ';
}

} // namespace

MainWindow::MainWindow() : opener_(explorer_, this), watcher_(explorer_) {
    applyChosenTheme(explorer_);
    setWindowIcon(applicationIcon());
    setAcceptDrops(true);

    banner_ = new Banner;
    workbench_ = new Workbench(explorer_);
    pages_ = new QStackedWidget;
    pages_->addWidget(new WelcomePage(explorer_, opener_));
    pages_->addWidget(workbench_);
    setCentralWidget(new QWidget);
    auto* column = new QVBoxLayout(centralWidget());
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(banner_);
    column->addWidget(pages_, 1);
    addMenus({*this, explorer_, opener_, watcher_, *workbench_});
    addStatusBar();
    showFocusRings(*this);

    explorer_.setCommandApprover(
        [this](const CodeList& code) { return approveCommands(this, explorer_, code); });
    explorer_.setSourceRoots(QSettings().value(sourceRootsSetting).toStringList());
    connect(&explorer_, &Explorer::changed, this, [this](Changes changes) {
        if (changes & Change::SourceRoots)
            QSettings().setValue(sourceRootsSetting, explorer_.sourceRoots());
        if (changes & Change::Profile)
            showProfile();
    });
    connect(&explorer_, &Explorer::loaded, this, &MainWindow::showLoaded);
    connect(&explorer_, &Explorer::failed, banner_, &Banner::showMessage);
    connect(&explorer_, &Explorer::projectPathChanged, this, &MainWindow::updateTitle);
    connect(&explorer_.undoStack(), &QUndoStack::cleanChanged, this, &MainWindow::updateTitle);
    updateTitle();
    if (!restoreGeometry(QSettings().value(geometrySetting).toByteArray()))
        resize(1440, 900);
    constexpr QSize windowFrame(8, 40);
    if (!isMaximized())
        resize(size().boundedTo(screen()->availableSize() - windowFrame));
    pages_->currentWidget()->setFocus();
}

MainWindow::~MainWindow() {
    // Views use the explorer until they are gone, and nothing may follow it while it goes.
    explorer_.blockSignals(true);
    explorer_.undoStack().blockSignals(true);
    delete centralWidget();
}

void MainWindow::addStatusBar() {
    statusBar()->setSizeGripEnabled(false);
    summary_ = plainLabel({}, TextStyle::Muted);
    auto* loading = new QWidget;
    fill(loading, new Activity(explorer_.loader(), tr("Loading")));
    statusBar()->addPermanentWidget(loading);
    statusBar()->addPermanentWidget(summary_);
    // The welcome page shows the progress itself.
    loading->hide();
    connect(pages_, &QStackedWidget::currentChanged, loading, &QWidget::setVisible);
    connect(&explorer_, &Explorer::notified, this, [this](const QString& message) {
        constexpr int shownMs = 8000;
        statusBar()->showMessage(message, shownMs);
    });
    connect(&explorer_, &Explorer::exportStarted, this, [this](Runner* runner, const QString& path) {
        statusBar()->insertPermanentWidget(
            0, new Activity(*runner, tr("Writing %1").arg(QFileInfo(path).fileName())));
    });
}

void MainWindow::showProfile() {
    summary_->setText(explorer_.analysis() ? summaryOf(explorer_) : QString());
    if (const int page = explorer_.analyses().empty() ? 0 : 1; page != pages_->currentIndex()) {
        pages_->setCurrentIndex(page);
        pages_->currentWidget()->setFocus();
    }
    updateTitle();
}

void MainWindow::showLoaded(bool isNewProject) {
    banner_->hide();
    if (isNewProject)
        pages_->currentWidget()->setFocus();
    const std::shared_ptr<const Match> match = explorer_.match();
    if (match && match->program && !match->program->failedUnits().empty()) {
        const std::vector<FailedUnit>& failed = match->program->failedUnits();
        explorer_.reportError(
            tr("%1 failed to load; the Overview has the list. %2")
                .arg(toQt(formatAmount(failed.size(), "unit")), toQt(failed.front().error)));
    }
}

void MainWindow::updateTitle() {
    const QString subject = RecentEntry{explorer_.projectPath(), explorer_.inputs()}.title();
    const QString mark = explorer_.undoStack().isClean() ? "" : "*";
    setWindowTitle(subject.isEmpty() ? "pgolens" : subject + mark + u" – pgolens"_qs);
}

void MainWindow::showEvent(QShowEvent* event) {
    QMainWindow::showEvent(event);
    // There the mouse's side buttons can be seen before any table takes them for a click.
    windowHandle()->installEventFilter(this);
}

bool MainWindow::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::MouseButtonPress || event->type() == QEvent::MouseButtonDblClick) {
        const Qt::MouseButton button = static_cast<QMouseEvent*>(event)->button();
        if (button == Qt::BackButton || button == Qt::ForwardButton) {
            if (event->type() == QEvent::MouseButtonPress)
                button == Qt::BackButton ? explorer_.goBack() : explorer_.goForward();
            return true;
        }
    }
    return QMainWindow::eventFilter(watched, event);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    const auto exports = explorer_.findChildren<Runner*>(Qt::FindDirectChildrenOnly);
    const bool isExporting = llvm::any_of(exports, [](const Runner* runner) { return runner->isRunning(); });
    if (isExporting &&
        QMessageBox::question(this, tr("Quit"), tr("An export is not finished. Stop it, and quit?")) !=
            QMessageBox::Yes)
        return event->ignore();
    event->setAccepted(explorer_.mayClose());
    if (event->isAccepted())
        QSettings().setValue(geometrySetting, saveGeometry());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(!droppedPaths(*event).isEmpty());
}

void MainWindow::dropEvent(QDropEvent* event) {
    opener_.openFiles(droppedPaths(*event));
}

} // namespace pgolens
