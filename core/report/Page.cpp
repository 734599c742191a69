#include "core/report/Page.h"

#include "core/support/Demangle.h"
#include "core/support/Format.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

namespace pgolens {

using llvm::formatv;

std::string Page::amount(std::uint64_t weight) const {
    return formatAmount(weight, weightUnit(match.kind).drop_back());
}

std::string Page::share(std::uint64_t weight) const {
    return formatPercent(shareOf(weight, match.weights.total()));
}

std::size_t Page::rowsOf(std::size_t available) const {
    return std::min(available, options.top.value_or(available));
}

void Page::addTable(llvm::StringRef heading, Document::Table table, std::size_t available) const {
    const std::size_t shown = table.rows.size();
    if (shown == 0)
        return;
    document.add(Document::Heading{shown >= available
                                       ? heading.str()
                                       : formatv("{0} ({1:N} of {2:N})", heading, shown, available).str()});
    document.add(std::move(table));
}

std::string describePlace(Name function, Guid guid, const Position& position) {
    std::string text = function.empty() ? labelOf(function, guid) : foldedName(function.text());
    const llvm::StringRef file = llvm::sys::path::filename(position.file.text());
    if (!file.empty())
        text += position.line == 0 ? formatv(" ({0})", file).str()
                                   : formatv(" ({0}:{1})", file, position.line).str();
    return text;
}

void addSalvageItems(const Page& page, llvm::StringRef option) {
    const SalvageEffect& salvage = page.match.salvage;
    if (salvage.saved > 0)
        page.document.add(
            Document::Item{formatv("LLVM's salvage is on, and saves {0} ({1}), which count as matched.",
                                   page.amount(salvage.saved), page.share(salvage.saved))});
    if (salvage.wouldSave > 0 || salvage.wouldLose > 0)
        page.document.add(
            Document::Item{formatv("LLVM's salvage (-mllvm {0}) would recover {1} ({2}), and lose {3} ({4}).",
                                   option, page.amount(salvage.wouldSave), page.share(salvage.wouldSave),
                                   page.amount(salvage.wouldLose), page.share(salvage.wouldLose))});
}

} // namespace pgolens
