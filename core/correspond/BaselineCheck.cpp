#include "core/correspond/BaselineCheck.h"

#include "core/support/Demangle.h"
#include "core/support/Format.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <functional>
#include <unordered_map>
#include <unordered_set>

namespace pgolens {
namespace {

/// Where no hash tells, even a fresh profile leaves some lines and frames without a place. A function does
/// not fit from this stale share of its weight on, and such functions are named from this share of all weight
/// on.
constexpr double leastStaleShareOfFunction = 0.3;
constexpr double leastNotableShare = 0.02;
/// A baseline is other code if this share of the weight does not fit, and of the functions that ran too.
constexpr double mostMisfitShare = 0.5;
/// It is today's code, given by mistake, if the same functions do not fit both, with more than this share.
/// Less than that is what an earlier repair may have held back.
constexpr double leastShareOfMistake = 0.01;
constexpr double leastShareOfMistakeWithoutHashes = 0.1;
constexpr std::size_t mostNamedFunctions = 3;

/// The functions of a profile that do not fit some code. Orphans are left aside, since the code may be only a
/// part of the program.
struct Staleness {
    explicit Staleness(const Match& match) : checksHashes(match.hasHashes()) {
        // A profile that was merged from several builds has several records of one name, and one of them
        // fits.
        llvm::DenseSet<Name> fitting;
        for (const std::shared_ptr<const FunctionMatch>& function : match.functions)
            if (function->record && function->mismatch == Mismatch::None)
                fitting.insert(function->name);
        std::unordered_map<std::size_t, std::uint64_t> withoutHints;
        for (const AllocationMatch& context : match.allocations)
            withoutHints[context.function.index()] +=
                context.takesNoHint ? context.info[MemField::TotalSize] : 0;

        for (const auto [index, function] : llvm::enumerate(match.functions)) {
            const std::uint64_t weight = function->weights.total() - function->weights[State::Orphan];
            if (weight == 0)
                continue;
            const std::uint64_t stale = function->weights[State::Stale] -
                                        std::min(function->weights[State::Stale], withoutHints[index]);
            const bool isOtherCode =
                function->mismatch == Mismatch::Hash || function->mismatch == Mismatch::CounterCount;
            found = llvm::SaturatingAdd(found, weight);
            if (checksHashes ? isOtherCode && !fitting.contains(function->name)
                             : shareOf(stale, weight) >= leastStaleShareOfFunction) {
                misfits.push_back({{function->name, function->guid}, weight});
                misfitWeight = llvm::SaturatingAdd(misfitWeight, weight);
            } else {
                fits.insert(function->guid);
            }
        }
        std::ranges::stable_sort(misfits, std::greater(), &SymbolCount::count);
    }

    bool checksHashes;
    std::uint64_t found = 0;
    std::uint64_t misfitWeight = 0;
    std::vector<SymbolCount> misfits;
    std::unordered_set<Guid> fits;
};

std::string shortNameOf(Symbol function) {
    return foldedName(labelOf(function.name, function.guid));
}

Error refuse(const Match& match, const llvm::Twine& reason) {
    return fileProblem(match.profile->path,
                       "the baseline does not fit this profile: " + reason +
                           "; give the code that was trained, built with the same options");
}

} // namespace

std::string BaselineMisfits::describe() const {
    if (functions.empty())
        return {};
    const std::string more = functions.size() > mostNamedFunctions ? ", and more" : "";
    return "The baseline is not the trained code in " + formatAmount(functions.size(), "function") +
           " with " + formatPercent(share) + " of the weight (" +
           llvm::join(llvm::map_range(llvm::ArrayRef(functions).take_front(mostNamedFunctions), shortNameOf),
                      ", ") +
           more + "). It is used for the others only.";
}

Expected<BaselineMisfits> checkBaseline(const Match& match, const std::shared_ptr<const Program>& baseline,
                                        Job& job) {
    if (!baseline->profileDigests().empty() &&
        !llvm::is_contained(baseline->profileDigests(), digestOf(*match.profile, match.kind)))
        return refuse(match, "its snapshot was saved for another profile");
    if (match.weights.total() == 0)
        return BaselineMisfits();

    MatchOptions options = match.options;
    options.listsUnprofiled = false;
    options.isBrief = true;
    const Staleness trained(matchProfile(match.profile, match.kind, baseline, options, job));
    BaselineMisfits misfits = {.share = shareOf(trained.misfitWeight, trained.found)};
    if (trained.found == 0 && baseline->profileDigests().empty())
        return refuse(match, "it has none of the functions that ran");
    if (trained.misfits.empty() || (!trained.checksHashes && misfits.share < leastNotableShare))
        return BaselineMisfits();
    for (const SymbolCount& misfit : trained.misfits)
        misfits.functions.push_back(misfit.symbol);
    if (!baseline->profileDigests().empty())
        return misfits;

    const bool isMostlyOtherCode =
        misfits.share > mostMisfitShare &&
        shareOf(trained.misfits.size(), trained.misfits.size() + trained.fits.size()) > mostMisfitShare;
    const bool isAsStaleAsToday =
        misfits.share > (trained.checksHashes ? leastShareOfMistake : leastShareOfMistakeWithoutHashes) &&
        trained.fits == Staleness(match).fits;
    if (isMostlyOtherCode || isAsStaleAsToday)
        return refuse(match, formatPercent(misfits.share) + " of the weight is stale on it too, most in " +
                                 shortNameOf(misfits.functions.front()));
    return misfits;
}

} // namespace pgolens
