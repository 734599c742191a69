#pragma once

#include "core/profile/InstrProfile.h"
#include "core/profile/Profile.h"
#include "core/program/Program.h"

namespace pgolens {

/// The old GUIDs of functions and vtables that have other names today, and those names.
using TargetNames = std::unordered_map<Guid, Name>;

/// Adds the profile's vtables that today's code has under another path, suffix or namespace.
void addRenamedVTables(const InstrProfile& profile, const Program& program, TargetNames& names);

/// Gives a record's indirect-call targets and vtables today's names.
void renameTargets(InstrRecord& record, const TargetNames& names);

/// `profile` with these records as its layer of `kind`. Those that were `made` add up where they have one
/// name and hash, and displace one that `passed` through. All that refers to a function or vtable uses
/// today's name.
InstrProfile withRepairedRecords(InstrProfile profile, ProfileKind kind, std::vector<InstrRecord> made,
                                 std::vector<InstrRecord> passed, const TargetNames& names);

} // namespace pgolens
