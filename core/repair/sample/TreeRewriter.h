#pragma once

#include "core/repair/sample/CallPlanner.h"
#include "core/repair/sample/SampleTopUp.h"

#include <cstdint>
#include <map>
#include <set>
#include <vector>

namespace pgolens {

/// Top-level records for today's code, and what was done to make them.
struct RewrittenRecords {
    std::vector<SampleRecord> records;
    /// By the GUID of today's function: the samples that are estimates.
    std::map<Guid, std::map<SampleLocation, std::uint64_t>> estimates;
    /// Today's functions that got an instance which is not in the old profile.
    std::set<Guid> created;

    void append(RewrittenRecords other);
};

/// Makes the inline tree that training today's code would give, from that of one trained record. Calls follow
/// their source into helpers and out of them. Each function that is called on the way gets an instance, with
/// the samples of the code that has moved into it, and with estimates for the rest.
class TreeRewriter {
public:
    /// `topUp` may be null.
    TreeRewriter(const SampleMoves& moves, const SamplePlan& plan, const SampleTopUp* topUp)
        : moves_(moves), planner_(moves, plan), topUp_(topUp) {}

    RewrittenRecords rewrite(const SampleRecord& record) const;
    /// For a function that no rewritten record calls. Empty where nothing is known of it.
    RewrittenRecords create(const SourceFunction& function) const;

private:
    class Builder;

    const SampleMoves& moves_;
    CallPlanner planner_;
    const SampleTopUp* topUp_;
    /// By today's GUID: the trained functions whose code it has, itself or in the new functions that it
    /// calls.
    Memo<Guid, std::set<Guid>> donorsBelow_;
};

} // namespace pgolens
