#pragma once

#include "core/profile/Profile.h"

#include <map>
#include <set>
#include <string>
#include <vector>

namespace pgolens {

enum class Verdict : std::uint8_t {
    /// The proposal counts if its confidence is high enough.
    Open,
    /// It counts, whatever its confidence.
    Accepted,
    /// It is wrong. The record stays as it is.
    Rejected,
    /// The loss does not matter. The record stays as it is, and leaves the queue.
    Ignored,
};

/// What the user decided about one function of a profile. Nothing in it is an index, so it outlasts a
/// rebuild.
struct Decision {
    Verdict verdict = Verdict::Open;
    /// Today's function that the user picked for it, by its name in profiles; empty to leave that to pgolens.
    std::string function;
    /// Blocks and sites that the user paired: from the old one's `Part::anchor` to today's.
    std::map<std::string, std::string> pins;
    bool operator==(const Decision&) const = default;
};

struct DecisionKey {
    ProfileKind kind = ProfileKind::Instr;
    /// The function's name in the profile, or its GUID in decimal where the profile has no names.
    std::string record;
    auto operator<=>(const DecisionKey&) const = default;
};

struct Decisions {
    std::map<DecisionKey, Decision> repairs;
    /// Symbols that are not to be folded with their identical twins.
    std::set<std::string> keptApart;
    bool operator==(const Decisions&) const = default;
};

} // namespace pgolens
