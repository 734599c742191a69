#include "core/correspond/Correspondence.h"

#include <llvm/ADT/STLExtras.h>

namespace pgolens {

Correspondence::Correspondence(std::pair<SourceGraph, SourceGraph> graphs, const Job& job)
    : before_(std::move(graphs.first)), after_(std::move(graphs.second)),
      renames_(before_, after_, /*isBeforeComplete=*/true, job) {}

Correspondence::Correspondence(const Program& baseline, const Program& program, const Job& job)
    : Correspondence(job.both([&] { return SourceGraph(baseline); }, [&] { return SourceGraph(program); }),
                     job) {
    source_.emplace(
        baseline, program,
        [this](Name name) {
            const Rename* rename = renames_.find(sourceName(name).guid());
            return rename ? rename->after->name : name;
        },
        job);
}

Correspondence::Correspondence(const Profile& profile, ProfileKind kind, const Program& program,
                               const Job& job)
    : before_(profile, kind, program), after_(program),
      renames_(before_, after_, /*isBeforeComplete=*/false, job) {}

Destination Correspondence::destinationOf(Guid before, llvm::StringRef picked) const {
    if (const SourceFunction* function =
            picked.empty() ? nullptr : after_.find(sourceName(Name(picked)).guid()))
        return {function, 1, "picked by you"};
    if (const Rename* rename = renames_.find(before))
        return {rename->after, rename->confidence, rename->evidence};
    if (const SourceFunction* same = after_.find(renames_.current(before)))
        return {same, 1, {}};
    return {};
}

std::vector<SourceTag> Correspondence::tagsOf(const Function& function, Revision revision) const {
    return source_ ? source_->tagsOf(function, revision) : std::vector<SourceTag>(function.locations.size());
}

std::vector<PointId> Correspondence::pointsOfCalls(const SourceFunction& function, Revision revision) const {
    std::vector<PointId> points(function.calls.size());
    if (const Scope* scope = source_ ? scopeOf(function) : nullptr)
        for (const auto [call, point] : llvm::zip_equal(function.calls, points))
            point = source_->pointAt(*scope, scope->line + call.place.offset, call.place.column, revision);
    return points;
}

std::vector<const SourceFunction*> Correspondence::donorsOf(const SourceFunction& today) const {
    const Scope* scope = source_ ? scopeOf(today) : nullptr;
    std::vector<const SourceFunction*> donors;
    if (!scope)
        return donors;
    for (const llvm::ArrayRef<Name> instances : source_->donorsOf(*scope)) {
        const auto isOwn = [&](Name name) { return renames_.current(sourceName(name).guid()) == today.guid; };
        // The other instances of its own template have not given it anything.
        if (llvm::any_of(instances, isOwn))
            continue;
        for (const Name name : instances)
            if (const SourceFunction* donor = before_.find(sourceName(name).guid());
                donor && donor->definition())
                donors.push_back(donor);
    }
    return donors;
}

} // namespace pgolens
