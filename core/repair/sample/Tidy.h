#pragma once

#include "core/profile/SampleProfile.h"

namespace pgolens {

/// Restores the order of a record's lists. A call's targets join the count that its line already has.
void tidy(SampleRecord& record);
/// Restores the order of top-level records, and adds up those of one function and context.
void tidy(std::vector<SampleRecord>& records);

} // namespace pgolens
