#pragma once

#include <QLineEdit>
#include <QWidget>

class QListWidget;

namespace pgolens {

/// A list of files and folders that the user fills by typing, by dialog or by dropping them.
class PathList : public QWidget {
    Q_OBJECT
public:
    enum Takes : std::uint8_t { Files = 1, Folders = 2, Both = 3, Commits = 4, Any = 7 };

    PathList(const QString& name, Takes takes, const QStringList& paths);

    /// One that is typed counts before it is entered.
    QStringList paths() const;
    void add(const QStringList& paths);

Q_SIGNALS:
    void changed();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QListWidget* list_;
    QLineEdit* typed_;
};

/// `edit` with a button beside it that fills it from `ask`, unless that gives nothing.
QWidget* withBrowseButton(QLineEdit* edit, std::function<QString()> ask);

/// The local files among what is dragged.
QStringList droppedPaths(const QDropEvent& event);

} // namespace pgolens
