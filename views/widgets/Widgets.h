#pragma once

#include "core/support/Job.h"

#include <QLabel>
#include <QSplitter>

namespace pgolens {

class Explorer;

enum class TextStyle : std::uint8_t { Normal, Muted, Heading, Headline };

/// A label that never takes its text for markup.
QLabel* plainLabel(const QString& text = {}, TextStyle style = TextStyle::Normal);
/// The same, wrapping its lines, with text that can be selected.
QLabel* paragraph(const QString& text = {}, TextStyle style = TextStyle::Normal);
/// A muted label of one line that takes the room which is left, and ends in "…" where that is too little.
QLabel* elidedLabel();

/// A splitter whose sizes are remembered under `name`. At first each part has the share that it comes with.
QSplitter* splitter(const QString& name, Qt::Orientation orientation,
                    std::initializer_list<std::pair<QWidget*, int>> parts);

/// Makes `content` all that `parent` shows.
void fill(QWidget* parent, QWidget* content);

/// Asks for a file to write, starting in the folder last used. Empty if the user cancels.
/// `filters` are as in "CSV (*.csv);;All files (*)". The chosen filter's extension is the default.
QString askSavePath(QWidget* parent, const QString& title, const QString& suggestedName,
                    const QString& filters);
QStringList askOpenPaths(QWidget* parent, const QString& title);
QString askFolder(QWidget* parent, const QString& title);

/// Calls `write` off the UI thread, unless `path` is an input, and tells the user how it went.
/// The status bar shows its progress and can cancel it. An empty `path` does nothing.
void exportInBackground(Explorer& explorer, const QString& path, std::function<Error(Job&)> write);

} // namespace pgolens
