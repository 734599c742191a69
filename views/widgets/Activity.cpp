#include "views/widgets/Activity.h"

#include "core/support/Format.h"
#include "views/text/Text.h"
#include "views/widgets/Widgets.h"

#include <QtWidgets>

namespace pgolens {

Activity::Activity(Runner& runner, const QString& title) {
    QLabel* label = plainLabel(title);
    auto* bar = new QProgressBar;
    bar->setAccessibleName(title);
    bar->setTextVisible(false);
    bar->setFixedWidth(160);
    bar->setRange(0, 0);
    auto* cancel = new QToolButton;
    cancel->setObjectName("Cancel");
    cancel->setText(tr("Cancel"));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(10);
    row->addWidget(label);
    row->addWidget(bar);
    row->addWidget(cancel);

    const auto showProgress = [label, bar](const Progress& progress) {
        constexpr int steps = 1000;
        const QString activity = sentence(toQt(progress.activity)).chopped(1);
        label->setText(progress.total == 0 ? activity
                                           : tr("%1: %2 of %3")
                                                 .arg(activity, toQt(formatCount(progress.done)),
                                                      toQt(formatCount(progress.total))));
        bar->setRange(0, progress.total == 0 ? 0 : steps);
        bar->setValue(static_cast<int>(steps * shareOf(progress.done, progress.total)));
    };
    connect(&runner, &Runner::progressed, this, [showProgress](const Progress& progress) {
        if (!progress.activity.empty())
            showProgress(progress);
    });
    connect(&runner, &Runner::runningChanged, this, [this, showProgress, title](bool running) {
        showProgress({title.toStdString()});
        setVisible(running);
    });
    connect(cancel, &QToolButton::clicked, &runner, &Runner::cancel);
    connect(&runner, &QObject::destroyed, this, &QObject::deleteLater);
    if (!runner.isRunning())
        hide();
}

} // namespace pgolens
