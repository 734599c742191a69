#include "views/models/Column.h"

#include "core/support/Format.h"
#include "views/text/Glossary.h"
#include "views/text/Text.h"

#include <QObject>

namespace pgolens {

Column Column::explained(QString plainText) && {
    help = std::move(plainText);
    return std::move(*this);
}

Column Column::stretched(int share) && {
    stretch = share;
    return std::move(*this);
}

Column Column::breakingTies() && {
    breaksTies = true;
    return std::move(*this);
}

Column Column::hidden() && {
    isHidden = true;
    return std::move(*this);
}

Column Column::withBar(Cells<double> share) && {
    bar = std::move(share);
    return std::move(*this);
}

Column Column::withState(Cells<State> cells) && {
    state = std::move(cells);
    return std::move(*this);
}

Column Column::withToolTip(Cells<QString> cells) && {
    toolTip = std::move(cells);
    return std::move(*this);
}

Column textColumn(QString title, Cells<QString> text) {
    return {.title = std::move(title), .text = std::move(text)};
}

Column nameColumn(QString title, Cells<Symbol> symbol) {
    return {.title = std::move(title), .symbol = std::move(symbol), .stretch = 2};
}

Column labelColumn(QString title, bool folded,
                   const std::function<QString(std::size_t row, bool folded)>& text) {
    return {.title = std::move(title),
            .text = [text, folded](std::size_t row) { return text(row, folded); },
            .exact = [text](std::size_t row) { return text(row, false); },
            .toolTip = [text](std::size_t row) { return toolTip({}, {text(row, false)}); },
            .stretch = 2,
            .holdsNames = true};
}

Column countColumn(QString title, Cells<std::uint64_t> count) {
    return {.title = std::move(title),
            .text = [count](std::size_t row) { return toQt(formatCount(count(row))); },
            .number = [count](std::size_t row) { return static_cast<double>(count(row)); },
            .exact = [count](std::size_t row) { return QString::number(count(row)); }};
}

Column weightColumn(QString title, ProfileKind kind, Cells<std::uint64_t> weight) {
    Column column = countColumn(std::move(title), weight);
    column.text = [weight, kind](std::size_t row) { return toQt(shortWeight(kind, weight(row))); };
    column.toolTip = [weight, kind](std::size_t row) {
        return toolTip({}, {toQt(formatCount(weight(row))) + ' ' + toQt(weightUnit(kind))});
    };
    return column;
}

Column numberColumn(QString title, Cells<double> number, QString unit) {
    const auto text = [number, unit = std::move(unit)](std::size_t row) {
        const double value = number(row);
        const QString digits = value >= 999.5 && value < 1e18 ? toQt(formatCount(std::llround(value)))
                                                              : QString::number(value, 'g', 3);
        return unit.isEmpty() ? digits : digits + ' ' + unit;
    };
    return {.title = std::move(title), .text = text, .number = number, .exact = [number](std::size_t row) {
                return QString::number(number(row), 'g', 10);
            }};
}

Column shareColumn(QString title, Cells<double> share) {
    Column column = numberColumn(std::move(title), share).withBar(share);
    column.text = [share](std::size_t row) { return toQt(formatPercent(share(row))); };
    return column;
}

Column stateColumn(Cells<State> state) {
    const auto name = [state](std::size_t row) { return toQt(stateName(state(row))); };
    return textColumn(QObject::tr("State"), name)
        .explained(QObject::tr("What the compiler makes of it."))
        .withState(state)
        .withToolTip([state, name](std::size_t row) { return toolTip(name(row), {explain(state(row))}); });
}

Column positionColumn(QString title, Cells<Position> position) {
    Column column =
        textColumn(std::move(title), [position](std::size_t row) { return positionText(position(row)); });
    column.toolTip = [position](std::size_t row) {
        const Position place = position(row);
        return toolTip(positionText(place),
                       {place.line != 0
                            ? toQt(place.file)
                            : QObject::tr("The profile's own offset from the function's start.")});
    };
    return column;
}

} // namespace pgolens
