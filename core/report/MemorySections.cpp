#include "core/report/Page.h"
#include "core/support/Format.h"

#include <llvm/Support/Format.h>
#include <llvm/Support/FormatVariadic.h>

namespace pgolens {
namespace {

/// The contexts that fail at one frame for one reason.
struct Failure {
    const FrameMatch* frame = nullptr;
    Name cause;
    Tally contexts;
    std::uint64_t cold = 0;
};

std::vector<Failure> failuresOf(const Match& match) {
    std::vector<Failure> failures;
    std::map<std::tuple<Guid, std::uint32_t, std::uint32_t, Name>, std::size_t> indices;
    for (const AllocationMatch& context : match.allocations) {
        if (context.state == State::Matched)
            continue;
        const FrameMatch& frame = context.frames[context.failingFrame.value_or(0)];
        const auto [entry, isNew] = indices.try_emplace(
            {frame.guid, frame.position.lineOffset, frame.position.column, context.cause}, failures.size());
        Failure& failure =
            isNew ? failures.emplace_back(Failure{&frame, context.cause}) : failures[entry->second];
        failure.contexts.add(context.info[MemField::TotalSize]);
        failure.cold += context.hint == AllocationHint::Cold ? 1 : 0;
    }
    std::ranges::stable_sort(failures, std::greater(),
                             [](const Failure& failure) { return failure.contexts.weight; });
    return failures;
}

void addFailures(const Page& page) {
    const std::vector<Failure> failures = failuresOf(page.match);
    Document::Table table = {{{"Bytes", numeric},
                              {"Share", numeric},
                              {"Contexts", numeric},
                              {"Cold", numeric},
                              {"First frame that fails"}},
                             "Cause"};
    for (const auto& [frame, cause, contexts, cold] :
         llvm::ArrayRef(failures).take_front(page.rowsOf(failures.size())))
        table.rows.push_back(
            {{formatCount(contexts.weight), page.share(contexts.weight), formatCount(contexts.count),
              formatCount(cold), describePlace(frame->name, frame->guid, frame->position)},
             cause.str()});
    page.addTable("Unmatched allocation contexts, by frame", std::move(table), failures.size());
}

void addClasses(const Page& page) {
    std::map<AllocationHint, Tally> contexts = {{AllocationHint::NotCold, {}}, {AllocationHint::Cold, {}}};
    for (const AllocationMatch& context : page.match.allocations)
        contexts[context.hint].add(context.info[MemField::TotalSize]);
    std::map<AllocationHint, std::uint64_t> sites;
    for (const std::shared_ptr<const FunctionMatch>& function : page.match.functions)
        for (const SiteMatch& site : function->sites)
            if (site.hint != AllocationHint::None) {
                ++sites[site.hint];
                contexts.try_emplace(site.hint);
            }

    Document::Table table = {{{"Class"}, {"Contexts", numeric}, {"Bytes", numeric}, {"Share", numeric}}};
    if (isCompared(page.match))
        table.columns.push_back({"Sites with this hint", numeric});
    for (const auto& [hint, tally] : contexts) {
        std::vector<std::string> cells = {hintName(hint).str(), formatCount(tally.count),
                                          formatCount(tally.weight), page.share(tally.weight),
                                          formatCount(sites[hint])};
        // Only a site can be ambiguous, when its contexts are of several classes.
        if (hint == AllocationHint::Ambiguous)
            std::fill(cells.begin() + 1, cells.end() - 1, "");
        cells.resize(table.columns.size());
        table.rows.push_back({std::move(cells)});
    }
    const MatchOptions& options = page.match.options;
    page.addTable(
        llvm::formatv("Allocations (cold: a mean lifetime from {0} s, and an access density below {1})",
                      llvm::format("%g", options.coldLifetime), llvm::format("%g", options.coldDensity))
            .str(),
        std::move(table));
}

} // namespace

void addMemorySections(const Page& page) {
    if (isCompared(page.match))
        addFailures(page);
    addClasses(page);
    const SalvageEffect& salvage = page.match.salvage;
    if (salvage.saved > 0 || salvage.wouldSave > 0 || salvage.wouldLose > 0)
        page.document.add(Document::Heading{"Undrifting"});
    addSalvageItems(page, "-memprof-salvage-stale-profile");
}

} // namespace pgolens
