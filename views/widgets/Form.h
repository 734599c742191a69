#pragma once

#include <QDialog>

#include <functional>

class QLineEdit;

namespace pgolens {

/// A line edit whose object name and accessible name are `name`.
QLineEdit* namedEdit(const QString& name, const QString& text = {}, const QString& placeholder = {});

/// A button whose object name is `name`.
QPushButton* namedButton(const QString& name, const QString& text, std::function<void()> slot);

/// A heading with its explanation, which is plain text, beside it.
QLayout* sectionHeading(const QString& title, const QString& explanation);

/// Adds Cancel and a default button with `acceptText` below the dialog's layout, and returns that button.
QPushButton* addDialogButtons(QDialog& dialog, const QString& acceptText);

} // namespace pgolens
