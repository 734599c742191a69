#pragma once

#include "views/heatmap/Syntax.h"
#include "views/triage/sheet/Callees.h"
#include "views/triage/sheet/Excerpts.h"
#include "views/triage/sheet/LineCounts.h"

namespace pgolens {

/// What the rows of a sheet are.
enum class Grain : std::uint8_t { Source, Blocks, Calls };

/// What became of a row's code, from least to most in need of a look.
enum class Fate : std::uint8_t { NoCode, Paired, Moved, Pinned, Unsure, Unpaired };

/// One side of a row.
struct Cell {
    enum class Kind : std::uint8_t { Gap, Source, Block, Call };

    Kind kind = Kind::Gap;
    QString text;
    /// For a block or call, its line of source.
    QString aside;
    /// 0 if unknown.
    std::uint32_t line = 0;
    /// The line, or else its offset in the function.
    QString number;
    bool startsInComment = false;
    Language language = Language::C;
    /// The other side has no such line of source.
    bool isEdited = false;
    /// Why the compiler did not see the line; empty if it did.
    QString leftOut;
    /// The first of `Sheet::callees` that is inlined at the line.
    std::optional<std::size_t> callee;
    Fate fate = Fate::NoCode;
    /// For a line, as in the Source view; else that of its busiest part.
    std::optional<std::uint64_t> count;
    bool isEstimated = false;
    /// Indices into its side of the comparison, the busiest first.
    llvm::SmallVector<std::uint32_t, 1> parts;
    /// Indices into `Sheet::joins`, the pinned and then the most doubtful first.
    llvm::SmallVector<std::uint32_t, 1> joins;
};

/// A line between two cells. Of several pairs between them, it stands for the most doubtful.
struct Join {
    Sides<int> rows;
    Fate fate = Fate::Paired;
    /// An index into `Comparison::pairs`.
    std::uint32_t pair = 0;
};

struct Spot {
    Side side = Side::Today;
    int row = 0;
    bool operator==(const Spot&) const = default;
};

/// The trained and today's code of a proposal in rows, with what is the same on one level.
struct Sheet {
    DecisionKey key;
    FunctionId function;
    Grain grain = Grain::Blocks;
    Comparison comparison;
    Sides<TextExcerpt> excerpts;
    std::vector<ChangedCallee> callees;
    /// The one whose code is shown in place of the function's own.
    std::optional<std::size_t> shownCallee;
    /// The full names from where they part, if they differ only in what folding hides.
    Sides<QString> nameChange;
    /// Why a side is empty, in words.
    Sides<QString> absences;

    std::vector<Sides<Cell>> rows;
    std::vector<Join> joins;
    /// Where each run of rows starts that was edited, or is not simply paired.
    std::vector<Spot> differences;
    /// Where to look first: the difference that runs most often.
    Spot start;
    /// 0 where the profile has no counts for parts.
    std::uint64_t highestCount = 0;
    qsizetype longestText = 0;

    int rowCount() const { return static_cast<int>(rows.size()); }
    const Cell& operator[](Spot spot) const { return rows[spot.row][spot.side]; }
    const std::vector<Part>& parts(Side side) const {
        return side == Side::Trained ? comparison.before : comparison.after;
    }
    /// The cell and what it is paired with, in plain words.
    QString describe(Spot spot) const;
    QString describeParts(Spot spot) const;
    /// The anchors that pin two cells of different sides; none unless both have a call or both a block.
    std::optional<Sides<std::string>> pinBetween(Spot one, Spot other) const;
    /// The trained anchors of the cell's pins.
    std::vector<std::string> pinsAt(Spot spot) const;
};

struct SheetRequest {
    std::shared_ptr<const Analysis> analysis;
    Proposal proposal;
    Decisions decisions;
    Sides<QStringList> roots;
    /// By default the source where both sides have it, else the blocks, else the calls.
    std::optional<Grain> grain;
    /// An index into `Sheet::callees`.
    std::optional<std::size_t> callee;
    /// Those of `analysis`, which are worth keeping from one request to the next; may be null.
    std::shared_ptr<const LineCounts> lineCounts;
};

/// Not for the UI thread.
Sheet makeSheet(const SheetRequest& request);

/// "93%", rounded down so that nothing looks surer than it is.
QString confidenceText(double confidence);
int confidencePercent(double confidence);

} // namespace pgolens
