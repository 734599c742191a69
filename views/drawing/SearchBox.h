#pragma once

#include <QLineEdit>
#include <QRegularExpression>

namespace pgolens {

/// A box for a regular expression. Ctrl+F in `scope` goes to it, and Escape clears it and goes back.
class SearchBox : public QLineEdit {
    Q_OBJECT
public:
    SearchBox(QWidget* scope, const QString& name);

    const QRegularExpression& expression() const { return expression_; }
    /// The box is tinted while nothing is found.
    void setFound(bool found);

Q_SIGNALS:
    /// 1 for Enter, and -1 for Shift+Enter.
    void stepped(int step);
    void dismissed();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    QWidget* scope_;
    QRegularExpression expression_;
};

} // namespace pgolens
