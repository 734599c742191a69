#include "app/gui/opening/Example.h"

#include "core/support/Files.h"

namespace pgolens {

Inputs withExampleFiles(Inputs inputs) {
    const std::string example = installedPath("share/pgolens/example");
    inputs.code = {joinPath(example, "new/ir")};
    inputs.profiles = {joinPath(example, "old/instr.profdata"), joinPath(example, "old/memprof.profdata")};
    inputs.baselines = {joinPath(example, "old/ir")};
    return inputs;
}

} // namespace pgolens
