#include "core/diagnose/PreInlining.h"
#include "core/diagnose/causes/Causes.h"
#include "core/profile/CountSummary.h"

namespace pgolens {
namespace {

/// LLVM calls a count cold if the larger ones make up this many millionths of the total.
constexpr std::uint32_t coldCutoff = 999'999;

std::uint64_t coldThresholdOf(const InstrRecords& records) {
    CountSummary counts;
    for (std::size_t index = 0; index < records.size(); ++index)
        counts.addCounters(records.record(index).counters);
    return counts.cutoffs(coldCutoff).front().leastCount;
}

} // namespace

void findColdFunctionsMarkedHot(CauseSearch& search) {
    const Match& match = search.match;
    // Only the loader of IR-level counters compares the two.
    if (!followsPreInlining(match))
        return;
    Functions functions;
    for (const auto [index, function] : llvm::enumerate(match.functions))
        if (function->state == State::Matched && function->code->isMarkedHot &&
            !function->blockCounts.empty())
            functions.emplace_back(index);
    if (functions.empty())
        return;
    const std::uint64_t cold = coldThresholdOf(recordsOf(*match.profile, match.kind));
    const std::uint64_t hot = hotThreshold(*match.profile, match.kind);
    std::erase_if(functions, [&](FunctionId id) {
        return match[id].entryCount >= hot || std::ranges::max(match[id].blockCounts) > cold;
    });
    if (!functions.empty())
        search.note(
            {.id = "hot-attribute",
             .message = llvm::formatv("The source marks {0} as hot, but the profile shows cold code: no "
                                      "block there has a count above {1}. Clang keeps the attribute and "
                                      "warns, which fails under -Werror.",
                                      search.labels(functions), formatCount(cold)),
             .remedy = "If the code is hot in production, train with a workload that runs it. Otherwise "
                       "remove the attribute.",
             .functions = functions});
}

} // namespace pgolens
