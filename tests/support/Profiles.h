#pragma once

#include "core/load/ProfileFiles.h"
#include "tests/support/Sandbox.h"

namespace pgolens::test {

/// These end the test program if they fail.
std::shared_ptr<const Profile> readProfile(const QString& path, const ProfileOptions& options = {});
void writeProfile(const Profile& profile, const QString& path, ProfileFormat format = ProfileFormat::Binary);

/// Why a profile cannot be loaded; empty if it can.
QString loadError(const QString& path, const ProfileOptions& options = {});

/// What `llvm-profdata merge --text` makes of `arguments`: files, and further options.
QString llvmText(const Sandbox& box, const QStringList& arguments, bool isSample);

} // namespace pgolens::test
