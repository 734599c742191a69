#include "views/widgets/Widgets.h"

#include "core/support/Files.h"
#include "views/explorer/Explorer.h"
#include "views/theme/Theme.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QPaintEvent>
#include <QPainter>
#include <QRegularExpression>
#include <QSettings>

namespace pgolens {
namespace {

constexpr const char* folderSetting = "lastFolder";

QStringList ask(QFileDialog& dialog) {
    if (dialog.exec() != QDialog::Accepted)
        return {};
    QSettings().setValue(folderSetting, dialog.directory().absolutePath());
    return dialog.selectedFiles();
}

QString lastFolder() {
    return QSettings().value(folderSetting, QDir::currentPath()).toString();
}

class ElidedLabel : public QLabel {
public:
    ElidedLabel() {
        setTextFormat(Qt::PlainText);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setPen(theme().mutedText);
        painter.drawText(rect(), Qt::AlignVCenter | Qt::TextSingleLine,
                         fontMetrics().elidedText(text(), Qt::ElideRight, width()));
    }
};

} // namespace

QLabel* plainLabel(const QString& text, TextStyle style) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    if (style == TextStyle::Muted) {
        label->setProperty("textStyle", "muted");
    } else if (style != TextStyle::Normal) {
        QFont font = label->font();
        font.setBold(style == TextStyle::Heading);
        font.setPointSizeF(font.pointSizeF() * (style == TextStyle::Headline ? 1.4 : 1));
        label->setFont(font);
    }
    return label;
}

QLabel* paragraph(const QString& text, TextStyle style) {
    QLabel* label = plainLabel(text, style);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    // A long word must not widen the window.
    label->setMinimumWidth(1);
    return label;
}

QLabel* elidedLabel() {
    return new ElidedLabel;
}

QSplitter* splitter(const QString& name, Qt::Orientation orientation,
                    std::initializer_list<std::pair<QWidget*, int>> parts) {
    auto* result = new QSplitter(orientation);
    result->setObjectName(name);
    result->setChildrenCollapsible(false);
    QList<int> sizes;
    for (const auto& [part, share] : parts) {
        result->addWidget(part);
        // Larger than any screen, so that the splitter keeps their proportions.
        sizes << share * 10000;
    }
    result->setSizes(sizes);
    const QString setting = "splitters/" + name;
    result->restoreState(QSettings().value(setting).toByteArray());
    result->setHandleWidth(1);
    QObject::connect(result, &QSplitter::splitterMoved, result,
                     [result, setting] { QSettings().setValue(setting, result->saveState()); });
    return result;
}

void fill(QWidget* parent, QWidget* content) {
    auto* layout = new QVBoxLayout(parent);
    layout->setContentsMargins({});
    layout->addWidget(content);
}

QString askSavePath(QWidget* parent, const QString& title, const QString& suggestedName,
                    const QString& filters) {
    QFileDialog dialog(parent, title, lastFolder(), filters);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    const auto takeSuffix = [&dialog](const QString& filter) {
        dialog.setDefaultSuffix(QRegularExpression(R"(\*\.(\w+))").match(filter).captured(1));
    };
    takeSuffix(dialog.selectedNameFilter());
    QObject::connect(&dialog, &QFileDialog::filterSelected, takeSuffix);
    dialog.selectFile(suggestedName);
    return ask(dialog).value(0);
}

QStringList askOpenPaths(QWidget* parent, const QString& title) {
    QFileDialog dialog(parent, title, lastFolder());
    dialog.setFileMode(QFileDialog::ExistingFiles);
    return ask(dialog);
}

QString askFolder(QWidget* parent, const QString& title) {
    QFileDialog dialog(parent, title, lastFolder());
    dialog.setFileMode(QFileDialog::Directory);
    dialog.setOption(QFileDialog::ShowDirsOnly);
    return ask(dialog).value(0);
}

void exportInBackground(Explorer& explorer, const QString& path, std::function<Error(Job&)> write) {
    if (path.isEmpty())
        return;
    auto* runner = new Runner(&explorer);
    std::vector<std::string> inputs = explorer.inputFiles();
    inputs.push_back(explorer.projectPath().toStdString());
    runner->run(
        [path, inputs = std::move(inputs), write = std::move(write)](Job& job) -> Error {
            if (Error error = checkNotAnInput(path.toStdString(), inputs))
                return error;
            return write(job);
        },
        [&explorer, path](Error error) {
            error ? explorer.reportError(std::move(error))
                  : explorer.notify(QObject::tr("Wrote %1").arg(path));
        });
    QObject::connect(runner, &Runner::runningChanged, runner, &QObject::deleteLater);
    Q_EMIT explorer.exportStarted(runner, path);
}

} // namespace pgolens
