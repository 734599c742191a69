#include "core/diagnose/causes/Causes.h"

namespace pgolens {
namespace {

/// The targets that LLVM's runtime keeps for one site, unless LLVM_VP_MAX_NUM_VALS_PER_SITE says otherwise.
constexpr std::size_t keptTargets = 24;

enum class Reason : std::uint8_t { MovedAddresses, Uninstrumented, OutOfCounters, TooManyTargets, NoValues };

/// The calls that one reason leaves without a target.
struct Gap {
    std::uint64_t calls = 0;
    std::size_t sites = 0;
    std::map<FunctionId, std::uint64_t> functions;
};

struct Tally {
    std::uint64_t calls = 0;
    std::uint64_t recorded = 0;
    std::map<Reason, Gap> gaps;

    void add(FunctionId id, const SiteMatch& site) {
        std::uint64_t named = 0;
        std::uint64_t nameless = 0;
        for (const Target& target : site.targets) {
            std::uint64_t& sum = target.value == 0 ? nameless : named;
            sum = llvm::SaturatingAdd(sum, target.count);
        }
        const std::uint64_t seen = llvm::SaturatingAdd(named, nameless);
        calls = llvm::SaturatingAdd(calls, std::max(seen, site.count));
        recorded = llvm::SaturatingAdd(recorded, seen);
        miss(named > 0 ? Reason::MovedAddresses : Reason::Uninstrumented, id, nameless);
        miss(site.targets.size() >= keptTargets ? Reason::TooManyTargets : Reason::OutOfCounters, id,
             site.count - std::min(site.count, seen));
    }

    void miss(Reason reason, FunctionId id, std::uint64_t count) {
        if (count == 0)
            return;
        Gap& gap = gaps[reason];
        gap.calls = llvm::SaturatingAdd(gap.calls, count);
        gap.functions[id] = llvm::SaturatingAdd(gap.functions[id], count);
        ++gap.sites;
    }
};

/// Sound profiles have small gaps: calls into libraries, blocks that are left by exit, and races.
bool isWorthTelling(Reason reason, std::uint64_t missing, std::uint64_t calls) {
    if (reason == Reason::Uninstrumented)
        return missing >= 1000 && shareOf(missing, calls) >= 0.5;
    return missing >= (reason == Reason::MovedAddresses ? 2 : 20) && shareOf(missing, calls) >= 0.1;
}

/// Why, and the remedy.
std::pair<llvm::StringRef, llvm::StringRef> explanationOf(Reason reason) {
    switch (reason) {
    case Reason::MovedAddresses:
        return {
            "Their addresses are of no known function. Runs of a position-independent program (PIE) that "
            "share one %m file keep only the last run's addresses; a call into an uninstrumented library "
            "looks the same",
            "Give each run its own raw file with %p in LLVM_PROFILE_FILE, or link the training build with "
            "-no-pie."};
    case Reason::Uninstrumented:
        return {
            "They go to code that is not instrumented, or that lies in another shared library",
            "If that code is yours, build it with -fprofile-generate and link it statically for training."};
    case Reason::OutOfCounters:
        return {"The runtime ran out of value counters, of which it sets aside about one for each site; or "
                "threads raced for them",
                "Train with -mllvm -vp-counters-per-site=N, where N is the mean number of targets of a site, "
                "or with -mllvm -vp-static-alloc=false."};
    case Reason::TooManyTargets:
        return {"The runtime keeps 24 targets for each site, and these sites have more",
                "Train with LLVM_VP_MAX_NUM_VALS_PER_SITE=255 in the environment, and with -mllvm "
                "-vp-static-alloc=false."};
    case Reason::NoValues:
        break;
    }
    return {"The profile has no target for any call, as when its counters were read from a program's memory "
            "or correlated from debug information",
            "Train a build that writes its own raw file, and let the program leave by exit."};
}

} // namespace

void findUnresolvedTargets(Inquiry& inquiry) {
    const Match& match = inquiry.match;
    if (!match.traits().countsBlocks)
        return;
    Tally tally;
    for (const auto [index, function] : llvm::enumerate(match.functions))
        for (const SiteMatch& site : function->sites)
            if (site.role == SiteRole::IndirectCall &&
                (site.state == State::Matched || site.state == State::Unknown))
                tally.add(FunctionId(index), site);

    for (const auto& [reason, gap] : tally.gaps) {
        if (!isWorthTelling(reason, gap.calls, tally.calls))
            continue;
        const auto [cause, remedy] = explanationOf(tally.recorded == 0 ? Reason::NoValues : reason);
        Functions functions(gap.functions.size());
        llvm::copy(llvm::make_first_range(gap.functions), functions.begin());
        std::ranges::stable_sort(functions, std::greater(),
                                 [&](FunctionId id) { return gap.functions.at(id); });
        inquiry.note(
            {.id = "unresolved-targets",
             .message = llvm::formatv("{0} of the indirect calls, at {1}, have no recorded target, so "
                                      "clang cannot promote them. {2}.",
                                      formatPercent(shareOf(gap.calls, tally.calls)),
                                      formatAmount(gap.sites, "site"), cause),
             .remedy = remedy.str(),
             .weight = std::min(gap.calls, match.weights.total()),
             .functions = std::move(functions)});
    }
}

} // namespace pgolens
