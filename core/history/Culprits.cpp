#include "core/history/Culprits.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <array>

namespace pgolens {
namespace {

/// More would be a rewrite, for which the first lines are enough to find it.
constexpr std::size_t mostCulprits = 20;

/// The lines of one source function.
struct Extent {
    std::string file;
    std::uint32_t first = 0;
    std::uint32_t last = 0;
};

/// The function's own comes first, and then those of what is inlined into it.
std::vector<Extent> extentsOf(const FunctionMatch& function, const SourceChanges& changes) {
    std::vector<Extent> extents;
    if (function.code) {
        for (const Scope& scope : function.code->scopes)
            extents.push_back(
                {changes.fileOf(scope.file, function.code.unit->directory), scope.line, scope.line});
        for (const Location& location : function.code->locations) {
            Extent& extent = extents[location.scope.index()];
            extent.last = std::max(extent.last, location.line);
        }
    } else if (const Position& start = function.position; start.line != 0) {
        // It is only inlined, and known by its samples.
        extents.push_back({changes.fileOf(start.file, {}), start.line, start.line});
        for (const LineMatch& line : function.lines)
            extents.back().last = std::max(extents.back().last, line.position.line);
    }
    std::erase_if(extents, [](const Extent& extent) { return extent.file.empty() || extent.first == 0; });
    return extents;
}

bool holdsCode(llvm::StringRef line) {
    return !line.empty() && !line.starts_with("//") && !line.starts_with("* ") && line != "*" &&
           line != "*/" && (!line.starts_with("/*") || !line.split("*/").second.trim().empty());
}

void addChangesIn(llvm::ArrayRef<Extent> extents, bool isLater, bool countsLines, SourceChanges& changes,
                  std::vector<CulpritLine>& culprits) {
    for (const Extent& extent : extents)
        for (const ChangedLine& change : changes.linesOf(extent.file)) {
            const std::uint32_t line = isLater ? change.after : change.before;
            const auto isThisLine = [&](const CulpritLine& other) {
                return other.change.isAdded == change.isAdded && other.change.before == change.before &&
                       other.change.after == change.after && other.file == extent.file;
            };
            if (change.isAdded == isLater && line >= extent.first && line <= extent.last &&
                (countsLines || holdsCode(change.text)) && culprits.size() < 2 * mostCulprits &&
                llvm::none_of(culprits, isThisLine))
                culprits.push_back({extent.file, change});
        }
}

bool isWordLetter(char letter) {
    return llvm::isAlnum(letter) || letter == '_';
}

bool holdsWord(llvm::StringRef text, llvm::StringRef word) {
    for (std::size_t at = text.find(word); at != llvm::StringRef::npos; at = text.find(word, at + 1))
        if ((at == 0 || !isWordLetter(text[at - 1])) &&
            text.substr(at + word.size()).take_while(isWordLetter).empty())
            return true;
    return false;
}

bool steersControlFlow(llvm::StringRef line) {
    constexpr std::array words = {"if", "else", "for", "while", "switch", "case", "goto", "match", "loop"};
    return llvm::any_of(words, [line](const char* word) { return holdsWord(line, word); }) ||
           line.contains("&&") || line.contains("||") || line.contains('?');
}

/// The macro that a line defines; empty for any other line.
llvm::StringRef macroOf(llvm::StringRef line) {
    if (!line.consume_front("#"))
        return {};
    line = line.ltrim();
    return line.consume_front("define") ? line.ltrim().take_while(isWordLetter) : "";
}

void addChangedMacros(llvm::ArrayRef<Extent> extents, const Unit& unit, SourceChanges& changes,
                      std::vector<CulpritLine>& culprits) {
    std::string text;
    for (const Extent& extent : extents) {
        const std::string whole = changes.textOf(extent.file);
        std::uint32_t number = 0;
        for (const llvm::StringRef line : llvm::split(whole, '\n')) {
            ++number;
            if (number >= extent.first && number <= extent.last)
                text += line.str() + '\n';
        }
    }
    std::set<std::string> files;
    for (const Name input : unit.inputs)
        files.insert(changes.fileOf(input, {}));
    for (const std::string& file : files)
        for (const ChangedLine& change : changes.linesOf(file))
            if (const llvm::StringRef macro = macroOf(change.text); !macro.empty() && holdsWord(text, macro))
                culprits.push_back({file, change});
}

} // namespace

void findCulprits(NewLoss& loss, const FunctionMatch& before, const FunctionMatch& after, bool countsLines,
                  SourceChanges& changes) {
    std::vector<Extent> earlier = extentsOf(before, changes);
    const std::vector<Extent> later = extentsOf(after, changes);
    if (!earlier.empty() && !later.empty() && changes.noteRename(earlier.front().file, later.front().file))
        for (Extent& extent : llvm::reverse(earlier))
            if (extent.file == earlier.front().file)
                extent.file = later.front().file;
    std::vector<CulpritLine>& culprits = loss.culprits;
    addChangesIn(later, /*isLater=*/true, countsLines, changes, culprits);
    addChangesIn(earlier, /*isLater=*/false, countsLines, changes, culprits);
    if (culprits.empty() && after.code)
        addChangedMacros(later, *after.code.unit, changes, culprits);

    if (!culprits.empty()) {
        // A hash is of the control flow. Among equals, a line that stands in the later revision is the better
        // one.
        const CulpritLine& first = *std::ranges::max_element(culprits, {}, [&](const CulpritLine& culprit) {
            return std::pair(!countsLines && steersControlFlow(culprit.change.text), culprit.change.isAdded);
        });
        loss.edit = first.change;
        loss.file = first.file;
        loss.line = first.line();
    } else {
        const FunctionMatch& placed = after.position.line != 0 ? after : before;
        loss.file = changes.fileOf(placed.position.file, placed.code ? placed.code.unit->directory : Name());
        if (loss.file.empty())
            loss.file = placed.position.file.str();
        loss.line = placed.position.line;
    }
    // In the order of a diff.
    std::ranges::sort(culprits, {}, [&loss](const CulpritLine& culprit) {
        return std::tuple(culprit.file != loss.file, culprit.file, culprit.change.after,
                          culprit.change.before);
    });
    culprits.resize(std::min(culprits.size(), mostCulprits));
}

} // namespace pgolens
