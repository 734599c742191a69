#include "app/cli/diff/DiffReport.h"
#include "core/report/Figures.h"
#include "core/support/Format.h"

#include <llvm/Support/FormatVariadic.h>

namespace pgolens {
namespace {

/// What there is on one side of a row, and its share of the whole.
struct Cell {
    std::string value;
    std::optional<double> share;
};

void writeRow(llvm::raw_ostream& out, llvm::StringRef change, const FunctionChange& function,
              const ChangePlace& place, const std::array<Cell, 2>& sides) {
    const auto field = [](llvm::StringRef text) { return csvField(printable(text)); };
    out << change << ',' << field(symbolOf(function.name)) << ',' << function.guid << ','
        << field(place.label) << ',' << field(place.position.file.text()) << ',' << place.position.line;
    for (const Cell& side : sides)
        out << ',' << field(side.value) << ','
            << (side.share ? llvm::formatv("{0:F6}", *side.share).str() : "");
    out << '\n';
}

Cell cellOf(const FunctionChange::Side& side) {
    return {std::to_string(side.weight), side.share};
}

Cell cellOf(const FlippedBranch::Side& side) {
    return {std::to_string(side.taken), shareOf(side.taken, side.total)};
}

Cell cellOf(const ChangedTarget::Side& side) {
    return {side.top.name.empty() ? std::to_string(side.top.value) : symbolOf(side.top.name).str(),
            shareOf(side.top.count, side.total)};
}

Cell cellOf(AllocationHint hint) {
    return {hintName(hint).str()};
}

} // namespace

void writeDiffCsv(const ProfileDiff& diff, std::size_t top, llvm::raw_ostream& out) {
    out << "change,name,guid,place,file,line,before,before_share,after,after_share\n";
    for (const FunctionChange& function : llvm::ArrayRef(diff.functions).take_front(top))
        writeRow(out,
                 function.becameHot()  ? "became-hot"
                 : function.wentCold() ? "went-cold"
                                       : "function",
                 function, {.position = function.position},
                 {cellOf(function.before), cellOf(function.after)});
    const auto writeAll = [&](llvm::StringRef name, const auto& changes) {
        for (const auto& change : llvm::ArrayRef(changes).take_front(top))
            writeRow(out, name, diff.functions[change.place.function], change.place,
                     {cellOf(change.before), cellOf(change.after)});
    };
    writeAll("flipped-branch", diff.flippedBranches);
    writeAll("changed-target", diff.changedTargets);
    writeAll("changed-hint", diff.changedHints);
}

} // namespace pgolens
