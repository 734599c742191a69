#pragma once

#include "views/shell/Explorer.h"

#include <QMainWindow>

namespace pgolens {

class MainWindow : public QMainWindow {
    Q_OBJECT
public:
    MainWindow();
    ~MainWindow() override;

    Explorer& explorer() { return explorer_; }

private:
    Explorer explorer_;
};

} // namespace pgolens
