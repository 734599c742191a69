#pragma once

#include "core/project/Inputs.h"

#include <QDialog>

namespace pgolens {

/// Edits the files and the options that the command line takes.
class InputsDialog : public QDialog {
public:
    InputsDialog(QWidget* parent, const QString& title, Inputs inputs);

    const Inputs& inputs() const { return inputs_; }

private:
    QWidget* filesPage();
    QWidget* optionsPage();

    Inputs inputs_;
    QPushButton* open_ = nullptr;
};

} // namespace pgolens
