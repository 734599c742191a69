#include "views/shell/LoadedInputs.h"

namespace pgolens {

Inputs inputsToLoad(const Explorer& explorer) {
    const Match& shown = *explorer.match();
    Inputs inputs = explorer.inputs();
    inputs.profiles = {shown.profile->path};
    if (inputs.profileOptions.kind && shown.traits().earlierLayer)
        inputs.profileOptions.kind = shown.traits().earlierLayer;
    for (const std::shared_ptr<const Analysis>& analysis : explorer.analyses())
        if (const Match& other = analysis->match();
            other.traits().weighsAllocations != shown.traits().weighsAllocations) {
            if (other.profile != shown.profile)
                inputs.profiles.push_back(other.profile->path);
            break;
        }
    return inputs;
}

} // namespace pgolens
