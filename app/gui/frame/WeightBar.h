#pragma once

#include "core/match/Match.h"

#include <QWidget>

namespace pgolens {

/// The profile's weight by state: a bar, and its legend below it.
class WeightBar : public QWidget {
    Q_OBJECT
public:
    WeightBar();

    void setMatch(const Match& match);
    /// Where a state is in the legend; empty if it is not.
    QRect legendArea(State state) const;
    QSize sizeHint() const override;

Q_SIGNALS:
    void stateClicked(pgolens::State state);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    struct Part {
        State state = State::Unknown;
        QRectF bar;
        QRect legend;
        QString label;
    };
    std::vector<Part> parts() const;
    /// "≈ 3.2% estimated"; empty if repair guesses nothing.
    QString estimateLabel() const;
    QRect estimateArea() const;
    std::optional<State> stateAt(QPoint point) const;

    Weights weights_;
    RepairedWeight repair_;
    ProfileKind kind_ = ProfileKind::Instr;
};

} // namespace pgolens
