#pragma once

#include "core/profile/Profile.h"
#include "core/support/Problem.h"

namespace pgolens {

/// Fails, naming both files and what each is, if their counts mean different things.
/// `action` completes "cannot be ...", as in "merged".
Error checkCompatible(const Profile& first, const Profile& second, llvm::StringRef action);

/// `profile` without its other layers.
Profile onlyLayer(const Profile& profile, ProfileKind kind);

} // namespace pgolens
