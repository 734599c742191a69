#include "core/correspond/BaselineCheck.h"

#include "core/support/Demangle.h"
#include "core/support/Format.h"

namespace pgolens {
namespace {

/// How a profile sits on some code. Orphans are left aside, since the code may be only a part of the program.
struct Fit {
    explicit Fit(const Match& match) {
        const bool hasHashes = match.kind == ProfileKind::Instr ||
                               (match.profile->sample && match.profile->sample->isProbeBased);
        // A profile that was merged from several builds has several records of one name, and one of them
        // fits.
        llvm::DenseSet<Name> fitting;
        for (const std::shared_ptr<const FunctionMatch>& function : match.functions)
            if (function->record && function->mismatch == Mismatch::None)
                fitting.insert(function->name);
        for (const std::shared_ptr<const FunctionMatch>& function : match.functions) {
            const std::uint64_t weight = function->weights.total() - function->weights[State::Orphan];
            const bool isOtherCode =
                function->mismatch == Mismatch::Hash || function->mismatch == Mismatch::CounterCount;
            const std::uint64_t stale = !hasHashes ? function->weights[State::Stale]
                                        : isOtherCode && !fitting.contains(function->name) ? weight
                                                                                           : 0;
            found = llvm::SaturatingAdd(found, weight);
            misfit = llvm::SaturatingAdd(misfit, stale);
            if (stale > worstWeight) {
                worstWeight = stale;
                worst = labelOf(function->name, function->guid);
            }
        }
        for (const AllocationMatch& context : match.allocations)
            misfit -= context.takesNoHint ? std::min(misfit, context.info[MemField::TotalSize]) : 0;
        // Even a fresh profile leaves some lines and frames without a place; a hash fits or it does not.
        tolerance = hasHashes ? 0.001 : 0.1;
    }

    std::uint64_t found = 0;
    std::uint64_t misfit = 0;
    std::uint64_t worstWeight = 0;
    std::string worst;
    double tolerance = 0;
};

Error refuse(const Match& match, const llvm::Twine& reason) {
    return fileProblem(match.profile->path,
                       "the baseline does not fit this profile: " + reason +
                           "; give the code that was trained, built with the same options");
}

} // namespace

Error checkBaseline(const Match& match, const std::shared_ptr<const Program>& baseline, Job& job) {
    if (!baseline->profileDigests().empty()) {
        if (llvm::is_contained(baseline->profileDigests(), digestOf(*match.profile, match.kind)))
            return Error::success();
        return refuse(match, "its snapshot was saved for another profile");
    }
    if (match.weights.total() == 0)
        return Error::success();
    const Match trained = matchProfile(match.profile, match.kind, baseline, match.options, job);
    const Fit fit(trained);
    if (fit.found == 0)
        return refuse(match, "it has none of the functions that ran");
    const double share = shareOf(fit.misfit, fit.found);
    const Fit today(match);
    const bool isWorseThanToday = share > shareOf(today.misfit, today.found) + 0.02;
    if (share > fit.tolerance || (isWorseThanToday && today.found >= fit.found))
        return refuse(match, formatPercent(share) + " of the weight is stale on it too, most in " +
                                 foldedName(fit.worst));
    return Error::success();
}

} // namespace pgolens
