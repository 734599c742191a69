#pragma once

#include "core/profile/InstrProfile.h"
#include "core/program/Program.h"

namespace pgolens {

/// The old GUIDs of functions and vtables that have other names today, and those names.
using TargetNames = std::unordered_map<Guid, Name>;

/// Adds the profile's vtables that today's code has under another path, suffix or namespace.
void addRenamedVTables(const InstrProfile& profile, const Program& program, TargetNames& names);

/// Gives a record's indirect-call targets and vtables today's names.
void renameTargets(InstrRecord& record, const TargetNames& names);

/// `profile` with `records` in place of its main layer. Records of one name and hash are added up, and all
/// that refers to a function or vtable uses today's name.
InstrProfile withRecords(InstrProfile profile, std::vector<InstrRecord> records, const TargetNames& names);

} // namespace pgolens
