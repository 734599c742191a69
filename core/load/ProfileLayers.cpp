#include "core/load/ProfileLayers.h"

#include "core/load/ProfileFiles.h"

namespace pgolens {

Expected<std::vector<ProfileLayer>> loadLayers(llvm::ArrayRef<std::string> paths, const ProfileOptions& given,
                                               Job& job) {
    // Among several files, `--kind` chooses in those that have that layer and others too.
    const std::optional<ProfileKind> chosen = given.kind;
    ProfileOptions options = given;
    if (paths.size() > 1)
        options.kind.reset();
    std::vector<ProfileLayer> layers;
    for (const std::string& path : paths) {
        Expected<std::shared_ptr<const Profile>> profile = loadProfile(path, options, job);
        if (!profile)
            return profile.takeError();
        std::vector<ProfileKind> kinds = (*profile)->kinds();
        if (options.kind || (chosen && llvm::is_contained(kinds, *chosen)))
            kinds = {*chosen};
        for (const ProfileKind kind : kinds)
            layers.push_back({*profile, kind, path});
    }
    return layers;
}

} // namespace pgolens
