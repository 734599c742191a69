#include "core/profile/IndexVersion.h"

#include <array>
#include <utility>

namespace pgolens {

unsigned indexVersionOfClang(unsigned release) {
    // The first release of each version.
    constexpr std::array<std::pair<unsigned, unsigned>, 8> versions = {
        {{22, 13}, {19, 12}, {18, 11}, {17, 10}, {16, 9}, {15, 8}, {12, 7}, {11, 6}}};
    for (const auto& [first, version] : versions)
        if (release >= first)
            return version;
    return versions.back().second - 1;
}

unsigned bestIndexVersion(const Profile& profile) {
    if (profile.instr && profile.instr->isFrontEnd)
        for (std::size_t index = 0; index < profile.instr->records->size(); ++index)
            if (profile.instr->records->headline(index).hash > shortHashMask)
                return newestIndexVersion - 1;
    return newestIndexVersion;
}

} // namespace pgolens
