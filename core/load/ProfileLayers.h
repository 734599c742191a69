#pragma once

#include "core/load/ProfileOptions.h"
#include "core/support/Job.h"

namespace pgolens {

/// One kind of data in a profile, which may hold several.
struct ProfileLayer {
    std::shared_ptr<const Profile> profile;
    ProfileKind kind = ProfileKind::Instr;
    /// The file that the user knows it by, also after a repair.
    std::string origin;
};

/// Every layer of every profile. Of a file that has the chosen kind, only that one.
Expected<std::vector<ProfileLayer>> loadLayers(llvm::ArrayRef<std::string> paths, const ProfileOptions& given,
                                               Job& job);

} // namespace pgolens
