#include "core/jobs/CompareJob.h"

namespace pgolens {

Expected<ProfileDiff> compareRepaired(const Analysis& first,
                                      llvm::ArrayRef<std::shared_ptr<const Analysis>> open,
                                      std::shared_ptr<const Profile> second, ProfileKind secondKind,
                                      const Inputs& inputs, const Decisions& decisions, Job& job) {
    const Match& given = first.match();
    if (Error error = checkComparable(*given.profile, given.kind, *second, secondKind))
        return error;
    Expected<std::shared_ptr<const Match>> before = repairedMatch(first, open, inputs, decisions, job);
    if (!before)
        return before.takeError();
    job.report({"Comparing the profiles"});
    const auto after = std::make_shared<const Match>(
        matchProfile(std::move(second), secondKind, (*before)->program, (*before)->options, job));
    if (Error error = job.checkCancelled())
        return error;
    Expected<ProfileDiff> diff = compareProfiles(*before, after);
    if (diff)
        diff->repair = {given.profile, overlapOf(*given.profile, *after->profile, secondKind).overlap,
                        (*before)->repair};
    return diff;
}

} // namespace pgolens
