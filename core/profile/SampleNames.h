#pragma once

#include "core/profile/SampleProfile.h"

namespace pgolens {

/// Each function name that the profile mentions, once: records, their callers, inlinees and call targets.
std::vector<Name> namesIn(const SampleProfile& profile);

} // namespace pgolens
