#include "core/diagnose/PreInlining.h"
#include "core/diagnose/causes/Causes.h"

namespace pgolens {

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
    const auto [hot, cold] = thresholdsOf(*match.profile, match.kind);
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
