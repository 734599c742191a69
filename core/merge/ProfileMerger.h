#pragma once

#include "core/merge/InstrMerger.h"
#include "core/merge/MemProfMerger.h"
#include "core/merge/SampleMerger.h"
#include "core/profile/Profile.h"
#include "core/support/Problem.h"

namespace pgolens {

/// Adds up weighted profiles, one at a time, so that only the sum has to fit in memory. Counts saturate.
class ProfileMerger {
public:
    /// Refuses a profile of a kind that does not mix with the earlier ones. `weight` is at least 1.
    Error add(const Profile& profile, std::uint64_t weight);

    /// For each profile of which something could not be added: what, and why.
    const std::vector<std::string>& notes() const { return notes_; }
    /// The sum. The merger is spent.
    Profile finish();

private:
    /// The first profile that had each layer; later ones are held against these.
    std::vector<Profile> models_;
    std::optional<InstrMerger> instr_;
    std::optional<SampleMerger> sample_;
    std::optional<MemProfMerger> memory_;
    std::vector<std::string> notes_;
};

} // namespace pgolens
