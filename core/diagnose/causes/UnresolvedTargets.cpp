#include "core/diagnose/causes/Causes.h"

#include <llvm/Support/Path.h>

namespace pgolens {
namespace {

/// The targets that LLVM's runtime keeps for one site, unless LLVM_VP_MAX_NUM_VALS_PER_SITE says otherwise.
constexpr std::size_t keptTargets = 24;

enum class Reason : std::uint8_t { MovedAddresses, Uninstrumented, OutOfCounters, TooManyTargets, NoValues };

/// The calls that one reason leaves without a target.
struct UnresolvedCalls {
    std::uint64_t calls = 0;
    std::size_t sites = 0;
    std::map<FunctionId, std::uint64_t> functions;
};

struct CallTally {
    std::uint64_t calls = 0;
    std::uint64_t recorded = 0;
    std::map<Reason, UnresolvedCalls> unresolved;

    void add(FunctionId id, const SiteMatch& site) {
        std::uint64_t named = 0;
        std::uint64_t unknown = 0;
        for (const Target& target : site.targets) {
            std::uint64_t& sum = target.value == 0 ? unknown : named;
            sum = llvm::SaturatingAdd(sum, target.count);
        }
        const std::uint64_t seen = llvm::SaturatingAdd(named, unknown);
        calls = llvm::SaturatingAdd(calls, std::max(seen, site.count));
        recorded = llvm::SaturatingAdd(recorded, seen);
        // The runtime stores 0 for an address that is no instrumented function's.
        const Reason whyUnknown = named > 0 ? Reason::MovedAddresses : Reason::Uninstrumented;
        const std::uint64_t dropped = site.count - std::min(site.count, seen);
        const bool isFull = site.targets.size() >= keptTargets;
        // Addresses of earlier runs take up a site's room, so it overflows with far fewer real targets.
        if (isFull && named > 0 && unknown > 0) {
            addUnresolved(whyUnknown, id, llvm::SaturatingAdd(unknown, dropped));
            return;
        }
        addUnresolved(whyUnknown, id, unknown);
        addUnresolved(isFull ? Reason::TooManyTargets : Reason::OutOfCounters, id, dropped);
    }

    void addUnresolved(Reason reason, FunctionId id, std::uint64_t count) {
        if (count == 0)
            return;
        UnresolvedCalls& group = unresolved[reason];
        group.calls = llvm::SaturatingAdd(group.calls, count);
        group.functions[id] = llvm::SaturatingAdd(group.functions[id], count);
        ++group.sites;
    }
};

/// A sound profile lacks a few targets too: through calls into libraries, blocks that are left by exit, and
/// races.
bool isWorthReporting(Reason reason, std::uint64_t missing, std::uint64_t calls) {
    // Calling into libraries is normal, unless that is most of what a busy program's indirect calls do.
    if (reason == Reason::Uninstrumented)
        return missing >= 1000 && shareOf(missing, calls) >= 0.5;
    // Races and exits lose a few calls, but make up no address.
    return missing >= (reason == Reason::MovedAddresses ? 2 : 20) && shareOf(missing, calls) >= 0.1;
}

/// Clang splits a coroutine into the functions that such a call reaches only after it has instrumented the
/// code. So no training can record them.
bool resumesCoroutine(const FunctionMatch& function, const SiteMatch& site) {
    if (!function.code || !site.site)
        return false;
    const Function& code = *function.code;
    const auto isOfHandle = [](Name name) { return name.text().contains("coroutine_handle"); };
    // Line tables may have no linkage names. The headers are <coroutine>, and coroutine_handle.h in libc++.
    if (const LocationId location = code[site.site].location) {
        const llvm::StringRef header = llvm::sys::path::filename(code[code[location].scope].file.text());
        return header == "coroutine" || header == "coroutine_handle.h";
    }
    return llvm::all_of(site.targets, [](const Target& target) { return target.value == 0; }) &&
           (isOfHandle(code.name) || llvm::any_of(code.preInlined, isOfHandle));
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
            "They go to code that is not instrumented or lies in another shared library, or they resume "
            "coroutines",
            "If that code is yours, build it with -fprofile-generate and link it statically for training."};
    case Reason::OutOfCounters:
        return {"Most likely the runtime ran out of value counters, of which it sets aside about one for "
                "each site; or "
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

void findUnresolvedTargets(CauseSearch& search) {
    const Match& match = search.match;
    // The CS layer profiles no targets.
    if (!match.traits().countsBlocks || match.traits().earlierLayer)
        return;
    CallTally tally;
    for (const auto [index, function] : llvm::enumerate(match.functions))
        for (const SiteMatch& site : function->sites)
            if (site.role == SiteRole::IndirectCall &&
                (site.state == State::Matched || site.state == State::Unknown) &&
                !resumesCoroutine(*function, site))
                tally.add(FunctionId(index), site);

    // Nor does the front end, unless it is asked to.
    if (tally.recorded == 0 && match.profile->instr && match.profile->instr->isFrontEnd)
        return;

    for (const auto& [reason, group] : tally.unresolved) {
        if (!isWorthReporting(reason, group.calls, tally.calls))
            continue;
        const auto [cause, remedy] = explanationOf(tally.recorded == 0 ? Reason::NoValues : reason);
        search.note(
            {.id = "unresolved-targets",
             .message = llvm::formatv("{0} of the indirect calls, at {1}, have no recorded target, so "
                                      "clang cannot promote them. {2}.",
                                      formatPercent(shareOf(group.calls, tally.calls)),
                                      formatAmount(group.sites, "site"), cause),
             .remedy = remedy.str(),
             .weight = std::min(group.calls, match.weights.total()),
             .functions = heaviestFirst(group.functions)});
    }
}

} // namespace pgolens
