#include "app/gui/dialogs/PathEditors.h"

#include "views/widgets/Form.h"
#include "views/widgets/Widgets.h"

#include <llvm/ADT/STLExtras.h>

#include <QtWidgets>

namespace pgolens {
namespace {

QPushButton* sideButton(const QString& text, const QString& owner) {
    auto* button = new QPushButton(text);
    button->setAutoDefault(false);
    button->setAccessibleName(owner + ": " + text);
    return button;
}

} // namespace

PathList::PathList(const QString& name, Takes takes, const QStringList& paths)
    : list_(new QListWidget),
      typed_(namedEdit(tr("%1: path").arg(name), {},
                       (takes & Commits) != 0 ? tr("Type a path or git:REV; Enter adds it")
                                              : tr("Type a path; Enter adds it"))) {
    setObjectName(name);
    setAcceptDrops(true);
    setFocusProxy(typed_);
    auto* files = new QFileSystemModel(this);
    files->setOption(QFileSystemModel::DontWatchForChanges);
    files->setRootPath({});
    typed_->setCompleter(new QCompleter(files, this));
    // Else it would take a dropped file for text.
    typed_->setAcceptDrops(false);
    typed_->installEventFilter(this);
    connect(typed_, &QLineEdit::textChanged, this, &PathList::changed);
    list_->setAccessibleName(name);
    list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    list_->setTextElideMode(Qt::ElideMiddle);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    list_->setMinimumHeight(3 * fontMetrics().height() + 8);

    auto* buttons = new QVBoxLayout;
    buttons->setSpacing(4);
    const auto addButton = [&](const QString& text, const auto& action) {
        QPushButton* button = sideButton(text, name);
        connect(button, &QPushButton::clicked, this, action);
        buttons->addWidget(button);
        return button;
    };
    if ((takes & Files) != 0)
        addButton(tr("Add files…"), [this, name] { add(askOpenPaths(this, name)); });
    if ((takes & Folders) != 0)
        addButton(tr("Add folder…"), [this, name] { add({askFolder(this, name)}); });
    if ((takes & Commits) != 0)
        addButton(tr("Add commit…"), [this, name] {
            const QString revision =
                QInputDialog::getText(this, name, tr("The git commit, tag or branch that was trained:"))
                    .trimmed();
            add({revision.isEmpty() || revision.startsWith("git:") ? revision : "git:" + revision});
        });
    QPushButton* remove = addButton(tr("Remove"), [this] {
        qDeleteAll(list_->selectedItems());
        Q_EMIT changed();
    });
    remove->setEnabled(false);
    remove->setMinimumWidth(16 * fontMetrics().averageCharWidth());
    connect(list_, &QListWidget::itemSelectionChanged, remove,
            [this, remove] { remove->setEnabled(!list_->selectedItems().isEmpty()); });
    buttons->addStretch();

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    auto* entries = new QVBoxLayout;
    entries->setSpacing(4);
    entries->addWidget(typed_);
    entries->addWidget(list_, 1);
    row->addLayout(entries, 1);
    row->addLayout(buttons);
    add(paths);
}

QStringList PathList::paths() const {
    QStringList result;
    for (int index = 0; index < list_->count(); ++index)
        result << list_->item(index)->text();
    QString typed = typed_->text().trimmed();
    if (typed == "~" || typed.startsWith("~/"))
        typed.replace(0, 1, QDir::homePath());
    if (!typed.isEmpty() && !result.contains(typed))
        result << typed;
    return result;
}

void PathList::add(const QStringList& paths) {
    QStringList all = this->paths() + paths;
    all.removeAll(QString());
    all.removeDuplicates();
    list_->clear();
    list_->addItems(all);
    typed_->clear();
    Q_EMIT changed();
}

bool PathList::eventFilter(QObject* watched, QEvent* event) {
    // In an empty box, Enter is for the dialog.
    if (event->type() != QEvent::KeyPress || typed_->text().isEmpty() ||
        !llvm::is_contained({Qt::Key_Return, Qt::Key_Enter}, static_cast<QKeyEvent*>(event)->key()))
        return QWidget::eventFilter(watched, event);
    add({});
    return true;
}

void PathList::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(!droppedPaths(*event).isEmpty());
}

void PathList::dropEvent(QDropEvent* event) {
    add(droppedPaths(*event));
}

QWidget* withBrowseButton(QLineEdit* edit, std::function<QString()> ask) {
    QPushButton* browse = sideButton(QObject::tr("Browse…"), edit->accessibleName());
    QObject::connect(browse, &QPushButton::clicked, edit, [edit, ask = std::move(ask)] {
        if (const QString path = ask(); !path.isEmpty())
            edit->setText(path);
    });
    auto* both = new QWidget;
    auto* row = new QHBoxLayout(both);
    row->setContentsMargins({});
    row->addWidget(edit);
    row->addWidget(browse);
    both->setFocusProxy(edit);
    return both;
}

QStringList droppedPaths(const QDropEvent& event) {
    QStringList paths;
    for (const QUrl& url : event.mimeData()->urls())
        if (url.isLocalFile())
            paths << url.toLocalFile();
    return paths;
}

} // namespace pgolens
