#pragma once

#include "core/project/Inputs.h"

namespace pgolens {

/// `inputs` with the files of the example that comes with pgolens: today's code, and the profiles and the
/// code of the revision before.
Inputs withExampleFiles(Inputs inputs = {});

} // namespace pgolens
