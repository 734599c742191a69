#include "core/jobs/TopUpFile.h"

#include "core/load/ProfileFiles.h"
#include "core/profile/Compatibility.h"
#include "core/support/Format.h"

#include <llvm/ADT/STLExtras.h>

namespace pgolens {
namespace {

/// Of its weight in functions that the code has, a run of today's code loses none by a hash, and little by
/// lines.
constexpr double mostStaleShare = 0.1;

} // namespace

Expected<std::shared_ptr<const Profile>> loadTopUp(const std::string& path, const Match& match, Job& job) {
    if (match.traits().weighsAllocations)
        return fileProblem(match.profile->path, "the repair of a MemProf profile has no estimates to top up; "
                                                "'pgolens merge --code' adds a new run to it");
    Expected<std::shared_ptr<const Profile>> topUp = loadProfile(path, {}, job);
    if (!topUp || !match.program)
        return topUp;
    if (Error error = checkCompatible(*match.profile, **topUp, "combined by --top-up"))
        return error;
    if (!llvm::is_contained((*topUp)->kinds(), match.kind))
        return fileProblem(
            path, "it holds " + describeContent(**topUp) + ", which cannot top up " + match.profile->path,
            "wrong-kind");

    const Weights weights =
        matchProfile(*topUp, match.kind, match.program, {.listsUnprofiled = false}, job).weights;
    if (weights.used() == 0)
        return fileProblem(path, "none of its counts fit today's code; --top-up needs a run of that code");
    if (const double stale = shareOf(weights[State::Stale], weights.total() - weights[State::Orphan]);
        stale > mostStaleShare)
        return fileProblem(path,
                           formatPercent(stale) + " of it is stale; --top-up needs a run of today's code");
    return topUp;
}

} // namespace pgolens
