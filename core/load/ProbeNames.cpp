#include "core/load/ProbeNames.h"

#include "core/profile/SampleNames.h"
#include "core/program/UniqueNames.h"

#include <utility>

namespace pgolens {

std::shared_ptr<const Program> withProbeNames(std::shared_ptr<const Program> program,
                                              const Profile& profile) {
    if (!program || !profile.sample || !profile.sample->isProbeBased)
        return program;
    return withUniqueNames(std::move(program), namesIn(*profile.sample));
}

} // namespace pgolens
