#include "core/diagnose/Blame.h"

#include "core/match/sample/FlatProfile.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace pgolens {
namespace {

void add(Blame& blame, Guid function, Guid culprit, std::uint64_t weight) {
    if (culprit == 0 || culprit == function)
        return;
    std::uint64_t& sum = blame[function][culprit];
    sum = llvm::SaturatingAdd(sum, weight);
}

/// An inlined instance is lost with the first call site above it that does not fit.
class InstanceWalk {
public:
    /// `match` is the compiler's, without repair.
    InstanceWalk(const Match& match, llvm::function_ref<bool(Guid)> hasChanged)
        : profile_(*match.profile->sample), hasChanged_(hasChanged) {
        const FlatProfile flat(profile_);
        for (const std::shared_ptr<const FunctionMatch>& function : match.functions) {
            if (function->state == State::Orphan)
                orphans_.insert(function->guid);
            const FlatFunction* samples = flat.find(function->guid);
            if (!samples)
                continue;
            // The function's first sites are its lines with targets.
            const auto calls = llvm::make_filter_range(
                samples->lines, [](const FlatLine& line) { return !line.targets.empty(); });
            for (const auto [line, site] : llvm::zip(calls, function->sites))
                if (site.state != State::Matched)
                    lostCalls_.emplace(function->guid, line.location);
        }
    }

    Blame run() {
        for (const SampleRecord& record : profile_.records)
            follow(record, 0);
        return std::move(blame_);
    }

private:
    /// 0 if the call fits. One in an unchanged caller is lost because its callee has lost its name.
    Guid culpritAt(Guid caller, SampleLocation location, Guid callee) const {
        if (!lostCalls_.contains({caller, loadedLocation(location, profile_)}))
            return 0;
        return orphans_.contains(callee) && !hasChanged_(caller) ? callee : caller;
    }

    void follow(const SampleRecord& record, Guid culprit) {
        const Guid function = record.function.guid;
        for (const BodySample& line : record.body)
            add(blame_, function,
                culprit != 0 || line.targets.empty()
                    ? culprit
                    : culpritAt(function, line.location, line.targets.front().symbol.guid),
                line.count);
        for (const SampleRecord& inlinee : record.inlinees)
            follow(inlinee,
                   culprit != 0 ? culprit : culpritAt(function, inlinee.callSite, inlinee.function.guid));
    }

    const SampleProfile& profile_;
    llvm::function_ref<bool(Guid)> hasChanged_;
    std::set<Guid> orphans_;
    std::set<std::pair<Guid, SampleLocation>> lostCalls_;
    Blame blame_;
};

/// A context is lost with its innermost frame that does not fit.
Blame blameFrames(const Match& match) {
    Blame blame;
    for (const AllocationMatch& context : match.allocations) {
        const auto frame = llvm::find_if(context.frames,
                                         [](const FrameMatch& each) { return each.state != State::Matched; });
        if (context.state != State::Matched && !context.takesNoHint && frame != context.frames.end())
            add(blame, match[context.function].guid, frame->guid, context.info[MemField::TotalSize]);
    }
    return blame;
}

} // namespace

Blame blameOthers(const Match& match, llvm::function_ref<bool(Guid)> hasChanged, Job& job) {
    if (match.traits().weighsAllocations)
        return blameFrames(match);
    if (!match.traits().isSampled)
        return {};
    // A repaired function has today's sites in place of the profile's.
    MatchOptions options = match.options;
    options.listsUnprofiled = false;
    const Match given = matchProfile(match.profile, match.kind, match.program, options, job);
    return job.isCancelled() ? Blame() : InstanceWalk(given, hasChanged).run();
}

} // namespace pgolens
