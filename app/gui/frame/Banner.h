#pragma once

#include <QFrame>

class QLabel;

namespace pgolens {

/// An error across the top of the window. It blocks nothing, and stays until it is dismissed.
class Banner : public QFrame {
public:
    Banner();

    void showMessage(const QString& message);

private:
    QLabel* text_;
    QString message_;
};

} // namespace pgolens
