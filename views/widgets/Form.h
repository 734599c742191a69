#pragma once

#include <QDialog>

class QLineEdit;

namespace pgolens {

/// A line edit whose object name and accessible name are `name`.
QLineEdit* namedEdit(const QString& name, const QString& text = {}, const QString& placeholder = {});

/// A heading with its explanation, which is plain text, beside it.
QLayout* sectionHeading(const QString& title, const QString& explanation);

/// Adds Cancel and a default button with `acceptText` below the dialog's layout, and returns that button.
QPushButton* addDialogButtons(QDialog& dialog, const QString& acceptText);

} // namespace pgolens
