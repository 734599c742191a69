#include "app/gui/frame/Banner.h"

#include "views/widgets/Widgets.h"

#include <QtWidgets>

namespace pgolens {

Banner::Banner() : text_(paragraph()) {
    setObjectName("banner");
    setAccessibleName(tr("Error"));
    auto* copy = new QPushButton(tr("Copy"));
    auto* dismiss = new QPushButton(tr("Dismiss"));
    connect(copy, &QPushButton::clicked, this, [this] { QApplication::clipboard()->setText(message_); });
    connect(dismiss, &QPushButton::clicked, this, &QWidget::hide);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(14, 6, 10, 6);
    row->addWidget(plainLabel(u"⚠"_qs, TextStyle::Headline));
    row->addWidget(text_, 1);
    row->addWidget(copy);
    row->addWidget(dismiss);
    hide();
}

void Banner::showMessage(const QString& message) {
    constexpr int mostLines = 4;
    constexpr qsizetype mostCharacters = 800;
    message_ = message;
    const QString start = message.section('\n', 0, mostLines - 1).left(mostCharacters);
    text_->setText(start == message ? start : start + u" …"_qs);
    setAccessibleDescription(start);
    show();
}

} // namespace pgolens
