#include "views/models/Column.h"

#include "core/diagram/Labels.h"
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
    return weightColumn(std::move(title), WeightScale{kind}, std::move(weight));
}

Column weightColumn(QString title, const WeightScale& scale, Cells<std::uint64_t> weight,
                    Cells<bool> isEstimated) {
    Column column = countColumn(std::move(title), weight);
    const auto marked = [weight, isEstimated = std::move(isEstimated)](std::size_t row, std::string text) {
        return toQt(markIfEstimated(std::move(text), isEstimated && weight(row) > 0 && isEstimated(row)));
    };
    column.text = [=](std::size_t row) { return marked(row, scale.shortText(weight(row))); };
    column.toolTip = [=](std::size_t row) {
        return toolTip({}, {marked(row, formatCount(weight(row))) + ' ' + toQt(scale.unit())});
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

QString askedVia(const QString& asker, Symbol allocator) {
    return QObject::tr("%1 (via %2)")
        .arg(asker, toQt(splitScope(shortLabel(allocator.name, allocator.guid)).base));
}

} // namespace pgolens
