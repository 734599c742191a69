#pragma once

#include "core/match/sample/FlatProfile.h"
#include "core/profile/Remapping.h"
#include "core/support/GuidMap.h"

#include <unordered_map>

namespace pgolens {

/// A sample profile, prepared for look-ups by name. The profile and the remapping must outlive it.
class SampleIndex {
public:
    /// `remapping` may be null.
    SampleIndex(const SampleProfile& profile, const Remapping* remapping);

    const SampleProfile& profile() const { return profile_; }
    const FlatProfile& flat() const { return flat_; }

    /// The GUID under which the profile has a canonical name: its own, unless only a remapped one is there.
    Guid recordedAs(Name name) const;
    /// A function's record out of line; null if it has none. Contexts are no such records.
    const SampleRecord* outOfLine(Guid guid) const;
    /// Whether the profile's name table or its list of symbols has the function.
    bool lists(Guid guid) const { return listed_.contains(guid); }

private:
    const SampleProfile& profile_;
    const Remapping* remapping_;
    FlatProfile flat_;
    GuidMap<const SampleRecord*> outOfLine_;
    GuidSet listed_;
    std::unordered_map<std::uint64_t, Guid> byClass_;
};

} // namespace pgolens
