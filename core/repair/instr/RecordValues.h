#pragma once

#include "core/profile/InstrProfile.h"
#include "core/program/Function.h"

#include <optional>
#include <vector>

namespace pgolens {

/// The value kind that a site is profiled for; none for a direct call.
std::optional<ValueKind> valueKindOf(SiteKind kind);

/// The record's values for each of the function's sites; null where it has none.
std::vector<const ValueSite*> valuesBySite(const Function& function, const InstrRecord& record);

} // namespace pgolens
