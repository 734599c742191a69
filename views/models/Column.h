#pragma once

#include "core/diagram/WeightScale.h"
#include "core/match/memory/Askers.h"

#include <QString>

#include <functional>

namespace pgolens {

/// A cell's value by the index of its row. It is called from any thread, and for some time after the table
/// has been given other rows. So it captures shared pointers to immutable data, and never a widget.
template <typename Value>
using Cells = std::function<Value(std::size_t row)>;

/// One column of a table. Make it with one of the functions below.
struct Column {
    QString title;
    /// Plain text for the header's tooltip.
    QString help;
    /// Plain text.
    Cells<QString> text;
    /// Set for a function's name, in place of `text`: the table demangles and folds it.
    Cells<Symbol> symbol;
    /// With `symbol`: who asked that allocator for memory, to go before its name.
    Cells<MainAsker> asker;
    /// What the filter sees of the cell. It must fit from the start, so that "cold" does not find "not cold".
    Cells<QString> term;
    /// Set for a column that sorts by number. The others sort by text, and the filter looks at those.
    Cells<double> number;
    /// What is copied and exported, where `text` is rounded or decorated.
    Cells<QString> exact;
    /// From 0 to 1: the length of a bar under the text.
    Cells<double> bar;
    /// Puts the state's glyph before the text.
    Cells<State> state;
    /// Made with `toolTip()`. By default the tooltip is the cell's text.
    Cells<QString> toolTip;
    /// The column's share of the spare width. With 0 it is as wide as its content.
    int stretch = 0;
    /// Rows that tie in another column are in falling order of this one's numbers.
    bool breaksTies = false;
    /// It is copied and exported, but not shown. Such columns come last.
    bool isHidden = false;
    /// Its `text` is drawn and shortened as a function's name is.
    bool holdsNames = false;

    Column explained(QString plainText) &&;
    Column stretched(int share = 1) &&;
    Column breakingTies() &&;
    Column hidden() &&;
    Column withBar(Cells<double> share) &&;
    Column withState(Cells<State> cells) &&;
    Column withToolTip(Cells<QString> cells) &&;
};

Column textColumn(QString title, Cells<QString> text);
/// It stretches. `Symbol` is a name and a GUID.
Column nameColumn(QString title, Cells<Symbol> symbol);
/// For names with something added, which `nameColumn` cannot show. `text` is asked for them in full for
/// tooltips and exports, and on the screen unless `folded`. It stretches.
Column labelColumn(QString title, bool folded,
                   const std::function<QString(std::size_t row, bool folded)>& text);
/// "1,234,567"
Column countColumn(QString title, Cells<std::uint64_t> count);
/// "1.23M", or "1.50 MiB" for MemProf.
Column weightColumn(QString title, ProfileKind kind, Cells<std::uint64_t> weight);
/// The same in any metric. Where `isEstimated`, it is marked so.
Column weightColumn(QString title, const WeightScale& scale, Cells<std::uint64_t> weight,
                    Cells<bool> isEstimated = nullptr);
/// With three significant digits, and `unit` after them.
Column numberColumn(QString title, Cells<double> number, QString unit = {});
/// A share from 0 to 1, as a percentage with a bar.
Column shareColumn(QString title, Cells<double> share);
/// The state's glyph and name.
Column stateColumn(Cells<State> state);
/// File and line, with the whole path in the tooltip.
Column positionColumn(QString title, Cells<Position> position);

/// "Graph::build (via allocate)"
QString askedVia(const QString& asker, Symbol allocator);

} // namespace pgolens
