#include "core/correspond/Alignment.h"
#include "core/support/Format.h"
#include "views/heatmap/Syntax.h"
#include "views/text/Text.h"
#include "views/triage/sheet/Sheet.h"

#include <llvm/ADT/DenseSet.h>

#include <QObject>

namespace pgolens {
namespace {

constexpr std::uint32_t nowhere = std::numeric_limits<std::uint32_t>::max();

/// One side's cells, before they are spread over rows.
struct Strip {
    std::vector<Cell> cells;
    /// By part.
    std::vector<std::uint32_t> cellOf;
    /// By cell.
    std::vector<int> rowOf;
};

std::vector<Cell> sourceCells(llvm::ArrayRef<Part> parts, const TextExcerpt& excerpt) {
    std::vector<Cell> cells;
    const Language language = languageOf(toQt(excerpt.start.file));
    bool inComment = false;
    for (const QString& line : excerpt.lines) {
        const auto number = static_cast<std::uint32_t>(excerpt.start.line + cells.size());
        cells.push_back({Cell::Kind::Source, line, {}, number, QString::number(number), inComment, language});
        inComment = endsInComment(line, language, inComment);
    }
    for (const auto [index, part] : llvm::enumerate(parts))
        if (excerpt.holds(part.position))
            cells[part.position.line - excerpt.start.line].parts.push_back(index);
    for (const LeftOutLines& lines : excerpt.leftOut) {
        const QString text =
            toQt(printable(lines.directive)) + '\n' +
            (lines.isCertain ? QObject::tr("The preprocessor left this branch out.")
                             : QObject::tr("No code came of this branch, so the preprocessor "
                                           "most likely left it out."));
        for (Cell& cell : cells)
            if (cell.line >= lines.first && cell.line <= lines.last)
                cell.leftOut = text;
    }
    return cells;
}

std::vector<Cell> partCells(llvm::ArrayRef<Part> parts, const TextExcerpt& excerpt, bool onlyCalls) {
    std::vector<Cell> cells;
    for (const auto [index, part] : llvm::enumerate(parts)) {
        if ((onlyCalls && !part.isCall) || (excerpt.isOfCallee && !excerpt.holds(part.position)))
            continue;
        Cell cell = {part.isCall ? Cell::Kind::Call : Cell::Kind::Block, toQt(printable(part.label))};
        if (excerpt.holds(part.position)) {
            cell.line = part.position.line;
            cell.number = QString::number(cell.line);
            cell.aside = excerpt.lines.value(cell.line - excerpt.start.line).trimmed();
        } else if (part.position.line == 0 && part.position.lineOffset != 0) {
            cell.number = '+' + QString::number(part.position.lineOffset);
        }
        cell.parts.push_back(index);
        cells.push_back(std::move(cell));
    }
    return cells;
}

/// For a side without source opposite one with it: a cell for each line that has code.
std::vector<Cell> lineCells(llvm::ArrayRef<Part> parts, const TextExcerpt& excerpt) {
    std::map<std::uint32_t, Cell> lines;
    for (Cell& part : partCells(parts, excerpt, false)) {
        const auto [entry, isFirst] = lines.try_emplace(part.line, part);
        if (isFirst)
            continue;
        Cell& cell = entry->second;
        cell.parts.push_back(part.parts.front());
        if (cell.kind == Cell::Kind::Block && part.kind == Cell::Kind::Call)
            std::tie(cell.kind, cell.text) = std::tie(part.kind, part.text);
    }
    lines.erase(0);
    const auto cells = llvm::make_second_range(lines);
    return {cells.begin(), cells.end()};
}

Strip makeStrip(llvm::ArrayRef<Part> parts, const TextExcerpt& excerpt, Grain grain) {
    Strip strip = {grain != Grain::Source    ? partCells(parts, excerpt, grain == Grain::Calls)
                   : excerpt.lines.isEmpty() ? lineCells(parts, excerpt)
                                             : sourceCells(parts, excerpt)};
    strip.cellOf.assign(parts.size(), nowhere);
    for (const auto [index, cell] : llvm::enumerate(strip.cells)) {
        std::ranges::stable_sort(cell.parts, std::greater(),
                                 [parts](std::uint32_t part) { return parts[part].count; });
        if (!cell.parts.empty()) {
            cell.count = parts[cell.parts.front()].count;
            cell.isEstimated = parts[cell.parts.front()].isEstimated;
        }
        for (const std::uint32_t part : cell.parts)
            strip.cellOf[part] = index;
    }
    return strip;
}

/// A part stands at one of its lines only, and with samples its count is not that of the line.
void countLines(const SheetRequest& request, const Sheet& sheet, Sides<Strip>& strips) {
    const std::shared_ptr<const LineCounts> counts =
        request.lineCounts ? request.lineCounts : std::make_shared<LineCounts>(*request.analysis);
    const Sides<FileHeat> heat = {
        counts->trained(request.proposal, sheet.comparison.before, sheet.excerpts.trained.start.file),
        LineCounts::today(request.analysis->match(), request.proposal, sheet.excerpts.today.start.file)};
    for (const Side side : bothSides) {
        if (heat[side].empty())
            continue;
        for (Cell& cell : strips[side].cells) {
            const auto found = heat[side].find(cell.line);
            const LineHeat line = found == heat[side].end() ? LineHeat() : found->second;
            cell.count = line.count;
            cell.isEstimated = line.isEstimated;
        }
    }
}

/// Pairs the lines that read the same, and marks the others as edited.
std::vector<IndexPair> alignText(Sides<Strip>& strips) {
    Sides<std::vector<std::size_t>> hashes;
    for (const Side side : bothSides)
        for (Cell& cell : strips[side].cells) {
            hashes[side].push_back(qHash(cell.text.simplified()));
            cell.isEdited = cell.leftOut.isEmpty();
        }
    std::vector<IndexPair> level = alignSequences(
        hashes.trained.size(), hashes.today.size(), [&](std::uint32_t old, std::uint32_t today) {
            if (hashes.trained[old] != hashes.today[today])
                return 0.0;
            const Cell& cell = strips.today.cells[today];
            // A brace or an empty line says less than a statement does.
            const double score = 1.0 + std::min<qsizetype>(QStringView(cell.text).trimmed().size(), 8);
            // Of two branches of an #if that read alike, the one that is compiled is the partner.
            return cell.leftOut.isEmpty() == strips.trained.cells[old].leftOut.isEmpty() ? score : score / 2;
        });
    for (const auto& [old, today] : level)
        strips.trained.cells[old].isEdited = strips.today.cells[today].isEdited = false;
    return level;
}

std::vector<IndexPair> alignPairs(const Sides<Strip>& strips, llvm::ArrayRef<PartPair> pairs) {
    std::vector<IndexPair> cells;
    Sides<llvm::DenseSet<std::uint32_t>> taken;
    for (const PartPair& pair : pairs) {
        const IndexPair ends = {strips.trained.cellOf[pair.before], strips.today.cellOf[pair.after]};
        if (ends.first != nowhere && ends.second != nowhere && !taken.today.contains(ends.second) &&
            taken.trained.insert(ends.first).second) {
            taken.today.insert(ends.second);
            cells.push_back(ends);
        }
    }
    llvm::sort(cells, llvm::less_second());
    return longestOrderedRun(cells);
}

/// Puts each of `level` into one row, and what lies between them side by side.
void spread(Sheet& sheet, Sides<Strip>& strips, llvm::ArrayRef<IndexPair> level) {
    const auto addRowsUpTo = [&](const Sides<std::size_t>& ends) {
        while (strips.trained.rowOf.size() < ends.trained || strips.today.rowOf.size() < ends.today) {
            sheet.rows.emplace_back();
            for (const Side side : bothSides)
                if (Strip& strip = strips[side]; strip.rowOf.size() < ends[side]) {
                    sheet.rows.back()[side] = std::move(strip.cells[strip.rowOf.size()]);
                    strip.rowOf.push_back(sheet.rowCount() - 1);
                }
        }
    };
    for (const auto& [old, today] : level) {
        addRowsUpTo({old, today});
        addRowsUpTo({old + 1, today + 1});
    }
    addRowsUpTo({strips.trained.cells.size(), strips.today.cells.size()});
}

Fate fateOf(const PartPair& pair, bool isLevel) {
    if (pair.isPinned)
        return Fate::Pinned;
    if (confidencePercent(pair.confidence) < confidencePercent(confidentPair))
        return Fate::Unsure;
    return isLevel ? Fate::Paired : Fate::Moved;
}

void addJoins(Sheet& sheet, const Sides<Strip>& strips) {
    std::vector<Join> all;
    for (const auto [index, pair] : llvm::enumerate(sheet.comparison.pairs)) {
        const Sides<std::uint32_t> cells = {strips.trained.cellOf[pair.before],
                                            strips.today.cellOf[pair.after]};
        if (cells.trained == nowhere || cells.today == nowhere)
            continue;
        const Sides<int> rows = {strips.trained.rowOf[cells.trained], strips.today.rowOf[cells.today]};
        all.push_back({rows, fateOf(pair, rows.trained == rows.today), static_cast<std::uint32_t>(index)});
    }
    std::ranges::stable_sort(all, {}, [&](const Join& join) {
        const PartPair& pair = sheet.comparison.pairs[join.pair];
        return std::tuple(!pair.isPinned, pair.confidence, ~sheet.comparison.before[pair.before].count);
    });
    llvm::DenseSet<std::pair<int, int>> joined;
    for (const Join& join : all) {
        if (!joined.insert({join.rows.trained, join.rows.today}).second)
            continue;
        for (const Side side : bothSides)
            sheet.rows[join.rows[side]][side].joins.push_back(sheet.joins.size());
        sheet.joins.push_back(join);
    }
}

void judgeCells(Sheet& sheet) {
    // Without both sides, nothing could have been paired.
    if (sheet.comparison.before.empty() || sheet.comparison.after.empty())
        return;
    Sides<llvm::DenseSet<std::uint32_t>> paired;
    for (const PartPair& pair : sheet.comparison.pairs) {
        paired.trained.insert(pair.before);
        paired.today.insert(pair.after);
    }
    for (Sides<Cell>& row : sheet.rows)
        for (const Side side : bothSides) {
            Cell& cell = row[side];
            const auto isPaired = [&](std::uint32_t part) { return paired[side].contains(part); };
            if (!cell.parts.empty())
                cell.fate = llvm::any_of(cell.parts, isPaired) ? Fate::Paired : Fate::Unpaired;
            for (const std::uint32_t join : cell.joins)
                cell.fate = std::max(cell.fate, sheet.joins[join].fate);
        }
}

void markCallees(Sheet& sheet) {
    for (Sides<Cell>& row : sheet.rows)
        for (const Side side : bothSides)
            for (const auto [index, callee] : llvm::enumerate(sheet.callees))
                if (Cell& cell = row[side];
                    !cell.callee && cell.line != 0 && callee.lines[side].contains(cell.line))
                    cell.callee = index;
}

void survey(Sheet& sheet) {
    // A difference comes before any other cell, and today's side before the trained one.
    std::optional<std::pair<bool, std::uint64_t>> best;
    bool wasDifferent = false;
    for (int row = 0; row < sheet.rowCount(); ++row) {
        bool isDifferent = false;
        for (const Spot spot : {Spot{Side::Today, row}, Spot{Side::Trained, row}}) {
            const Cell& cell = sheet[spot];
            sheet.highestCount = std::max(sheet.highestCount, cell.count.value_or(0));
            sheet.longestText = std::max(sheet.longestText, cell.text.size());
            const bool differs = cell.isEdited || cell.callee || cell.fate > Fate::Paired;
            if (differs && !wasDifferent && !isDifferent)
                sheet.differences.push_back(spot);
            isDifferent |= differs;
            if (const std::pair rank(differs, differs ? cell.count.value_or(0) : 0);
                !cell.parts.empty() && best < rank) {
                best = rank;
                sheet.start = spot;
            }
        }
        wasDifferent = isDifferent;
    }
}

Grain defaultGrain(const Sheet& sheet) {
    const auto lacksSource = [&](Side side) {
        return !sheet.parts(side).empty() && sheet.excerpts[side].lines.isEmpty();
    };
    if (llvm::none_of(bothSides, lacksSource))
        return Grain::Source;
    return llvm::all_of(llvm::concat<const Part>(sheet.comparison.before, sheet.comparison.after),
                        std::mem_fn(&Part::isCall))
               ? Grain::Calls
               : Grain::Blocks;
}

Sides<QString> nameChangeOf(Name trained, Name today) {
    if (trained.empty() || today.empty() || trained == today ||
        displayName(trained, 0, true) != displayName(today, 0, true))
        return {};
    Sides<QString> names = {displayName(trained, 0, false), displayName(today, 0, false)};
    // Then it is the path of a local function, or a suffix.
    if (names.trained == names.today)
        names = {toQt(printable(trained.text())), toQt(printable(today.text()))};
    constexpr qsizetype context = 16;
    constexpr qsizetype longest = 200;
    const qsizetype same =
        std::ranges::mismatch(std::as_const(names.trained), std::as_const(names.today)).in1 -
        names.trained.cbegin();
    for (const Side side : bothSides)
        names[side] =
            same <= context ? names[side].left(longest) : u'…' + names[side].mid(same - context, longest);
    return names;
}

QString whyEmpty(const SheetRequest& request, const Sheet& sheet, Side side) {
    if (!sheet.parts(side).empty())
        return sheet.grain == Grain::Calls ? QObject::tr("It has no calls.")
                                           : QObject::tr("It has no line information.");
    if (side == Side::Today)
        return request.proposal.newName.empty()
                   ? QObject::tr("No place was found for it in today's code. Press F to pick a function.")
                   : QObject::tr("It has no calls.");
    if (!request.analysis->baseline)
        return QObject::tr("The profile does not say what the trained code looked like. Add that code, or "
                           "its snapshot, as the baseline under File > Change Inputs.");
    return QObject::tr("The baseline has no code for this record.");
}

} // namespace

Sheet makeSheet(const SheetRequest& request) {
    Sheet sheet = {request.proposal.key, request.proposal.function};
    sheet.comparison = request.analysis->recoverer->compare(request.proposal, request.decisions);
    sheet.callees = findChangedCallees(*request.analysis, request.proposal, sheet.comparison);
    const InlinedChange* callee = nullptr;
    if (request.callee && *request.callee < sheet.callees.size() && sheet.callees[*request.callee].inlined) {
        sheet.shownCallee = request.callee;
        callee = &*sheet.callees[*request.callee].inlined;
        moveIntoCallee(sheet.comparison, request.proposal, *callee);
    } else {
        sheet.nameChange =
            nameChangeOf(request.analysis->match()[sheet.function].name, request.proposal.newName);
    }
    sheet.excerpts =
        readExcerpts(*request.analysis, request.proposal, sheet.comparison, request.roots, callee);
    sheet.grain = request.grain.value_or(defaultGrain(sheet));
    Sides<Strip> strips;
    for (const Side side : bothSides) {
        strips[side] = makeStrip(sheet.parts(side), sheet.excerpts[side], sheet.grain);
        if (strips[side].cells.empty())
            sheet.absences[side] = whyEmpty(request, sheet, side);
    }
    if (sheet.grain == Grain::Source && !callee)
        countLines(request, sheet, strips);
    const bool hasBothTexts = sheet.grain == Grain::Source && !sheet.excerpts.trained.lines.isEmpty() &&
                              !sheet.excerpts.today.lines.isEmpty();
    spread(sheet, strips, hasBothTexts ? alignText(strips) : alignPairs(strips, sheet.comparison.pairs));
    addJoins(sheet, strips);
    judgeCells(sheet);
    if (!callee)
        markCallees(sheet);
    survey(sheet);
    return sheet;
}

} // namespace pgolens
