#pragma once

#include "core/support/Name.h"

namespace pgolens {

/// Whether a function belongs to the system or to a standard library, by its name or by its file. Either may
/// be empty.
bool isSystemCode(Name name, Name file);

} // namespace pgolens
