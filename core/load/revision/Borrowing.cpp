#include "core/load/revision/Borrowing.h"

#include "core/program/Overlay.h"
#include "core/support/Files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

#include <filesystem>
#include <optional>

namespace pgolens {
namespace {

using Path = std::filesystem::path;

/// Empty for any other file.
llvm::StringRef languageOf(llvm::StringRef path) {
    const llvm::StringRef extension = llvm::sys::path::extension(path);
    if (llvm::is_contained({".cc", ".cpp", ".cxx", ".c++", ".C"}, extension))
        return ".cpp";
    return llvm::is_contained({".c", ".m", ".mm"}, extension) ? extension : "";
}

/// More for a longer common start of the two folders, and then for fewer steps from there to `lender`.
std::pair<std::ptrdiff_t, std::ptrdiff_t> nearness(const Path& folder, const Path& lender) {
    const auto [own, other] = std::ranges::mismatch(folder, lender);
    return {std::distance(folder.begin(), own), -std::distance(other, lender.end())};
}

bool holdsSources(const Path& folder) {
    std::error_code failure;
    for (std::filesystem::directory_iterator entry(folder, failure), end; !failure && entry != end;
         entry.increment(failure))
        if (isSourceFile(entry->path().native()))
            return true;
    return false;
}

/// The lender's command for `file`, which it spells in the lender's manner: that is in local functions'
/// names.
std::optional<UnitSource> withFile(UnitSource unit, const Path& lender, const Path& file) {
    const Path step = file.lexically_relative(lender.parent_path());
    const auto respell = [&step](const std::string& spelling) {
        const Path moved = (Path(spelling).parent_path() / step).lexically_normal();
        return (spelling.starts_with("./") ? "./" : "") + moved.string();
    };
    const auto word = llvm::find_if(llvm::reverse(unit.command), [&](const std::string& candidate) {
        return !candidate.starts_with('-') && withoutLinks(absolutePath(candidate, unit.directory)) == lender;
    });
    if (word == unit.command.rend())
        return std::nullopt;
    *word = respell(*word);
    unit.path = respell(unit.path);
    return unit;
}

} // namespace

bool isSourceFile(llvm::StringRef path) {
    return !languageOf(path).empty();
}

std::vector<UnitSource> borrowCommands(llvm::ArrayRef<std::string> gone,
                                       const std::map<std::string, std::string>& renames,
                                       llvm::ArrayRef<UnitSource> today, const std::string& root) {
    std::map<Path, const UnitSource*> lenders;
    for (const UnitSource& unit : today)
        lenders.try_emplace(withoutLinks(unit.path), &unit);
    std::vector<UnitSource> units;
    for (const std::string& path : gone) {
        const Path file = Path(root) / path;
        const auto speaksItsLanguage = [&](const Path& other) {
            return languageOf(other.native()) == languageOf(path);
        };
        const auto rename = renames.find(path);
        auto lender = rename == renames.end() ? lenders.end() : lenders.find(Path(root) / rename->second);
        if (lender == lenders.end() || !speaksItsLanguage(lender->first)) {
            lender = std::ranges::max_element(lenders, {}, [&](const auto& other) {
                return std::pair(speaksItsLanguage(other.first),
                                 nearness(file.parent_path(), other.first.parent_path()));
            });
            if (lender->first.parent_path() != file.parent_path() && holdsSources(file.parent_path()))
                continue;
        }
        if (std::optional<UnitSource> unit = withFile(*lender->second, lender->first, file))
            units.push_back(std::move(*unit));
    }
    return units;
}

} // namespace pgolens
