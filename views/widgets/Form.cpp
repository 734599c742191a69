#include "views/widgets/Form.h"

#include "views/widgets/Widgets.h"

#include <QtWidgets>

namespace pgolens {

QLineEdit* namedEdit(const QString& name, const QString& text, const QString& placeholder) {
    auto* edit = new QLineEdit(text);
    edit->setObjectName(name);
    edit->setAccessibleName(name);
    edit->setPlaceholderText(placeholder);
    return edit;
}

QPushButton* namedButton(const QString& name, const QString& text, std::function<void()> slot) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    QObject::connect(button, &QPushButton::clicked, button, std::move(slot));
    return button;
}

QLayout* sectionHeading(const QString& title, const QString& explanation) {
    auto* row = new QHBoxLayout;
    row->setContentsMargins(0, 6, 0, 0);
    row->addWidget(plainLabel(title, TextStyle::Heading));
    row->addWidget(plainLabel(explanation, TextStyle::Muted), 1);
    return row;
}

QPushButton* addDialogButtons(QDialog& dialog, const QString& acceptText) {
    auto* buttons = new QDialogButtonBox;
    buttons->addButton(QObject::tr("Cancel"), QDialogButtonBox::RejectRole)->setAutoDefault(false);
    QPushButton* accept = buttons->addButton(acceptText, QDialogButtonBox::AcceptRole);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    dialog.layout()->addWidget(buttons);
    accept->setDefault(true);
    return accept;
}

} // namespace pgolens
