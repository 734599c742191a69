#include "core/workspace/ProfileLayers.h"

#include "core/workspace/ProfileFiles.h"

namespace pgolens {

Expected<std::vector<ProfileLayer>> loadLayers(const Inputs& inputs, Job& job) {
    // Among several files, `--kind` chooses in those that have that layer and others too.
    const std::optional<ProfileKind> chosen = inputs.profileOptions.kind;
    ProfileOptions options = inputs.profileOptions;
    if (inputs.profiles.size() > 1)
        options.kind.reset();
    std::vector<ProfileLayer> layers;
    for (const std::string& path : inputs.profiles) {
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
