#include "core/correspond/ProbeNames.h"

#include "core/correspond/Renames.h"
#include "core/profile/SampleNames.h"
#include "core/program/UniqueNames.h"

namespace pgolens {
namespace {

bool lacksUniqueName(FunctionRef function) {
    return function && function->linkage == Linkage::Local && !function.unit->pendingSuffix.empty() &&
           !hasUniqueSuffix(function->name.text());
}

} // namespace

void giveProbeNames(const Profile& profile, ProfileKind kind, std::shared_ptr<const Program>& program,
                    std::shared_ptr<const Program>& baseline, const Job& job) {
    if (!profile.sample || !profile.sample->isProbeBased)
        return;
    const std::vector<Name> names = namesIn(*profile.sample);
    program = withUniqueNames(std::move(program), names);
    baseline = withUniqueNames(std::move(baseline), names);
    if (!program || llvm::none_of(program->functions(), lacksUniqueName))
        return;

    const Outlines before = baseline ? Outlines(*baseline) : Outlines(profile, kind, *program);
    const Outlines after(*program);
    const Renames renames(before, after, baseline != nullptr, job);
    std::vector<Name> newNames;
    for (const Name name : names)
        if (const Rename* rename = renames.find(sourceName(name).guid());
            rename && lacksUniqueName(rename->after->definition()))
            newNames.push_back(
                uniqueNameLike(name, rename->after->name, rename->after->host.unit->pendingSuffix));
    program = withUniqueNames(std::move(program), newNames);
}

} // namespace pgolens
