#pragma once

#include "core/correspond/Renames.h"
#include "core/correspond/SourceGraph.h"
#include "core/correspond/SourceMap.h"
#include "core/support/Job.h"

#include <optional>
#include <string>
#include <vector>

namespace pgolens {

/// Today's place for a function of the trained code.
struct Destination {
    /// Null if there is none.
    const SourceFunction* after = nullptr;
    double confidence = 0;
    /// Empty where the name is the same.
    std::string evidence;
};

/// Which function and which statement of the trained revision is which of today's, across the whole program.
/// It serves every kind of profile. The programs must outlive it.
class Correspondence {
public:
    Correspondence(const Program& baseline, const Program& program, const Job& job);
    /// Without a baseline, the profile tells what it can of the trained code.
    Correspondence(const Profile& profile, ProfileKind kind, const Program& program, const Job& job);

    const SourceGraph& before() const { return before_; }
    const SourceGraph& after() const { return after_; }
    const Renames& renames() const { return renames_; }
    /// Null without a baseline.
    const SourceMap* source() const { return source_ ? &*source_ : nullptr; }

    /// The function that the user `picked`, else the one that it was renamed to, else the one of the same
    /// name.
    Destination destinationOf(Guid before, llvm::StringRef picked = {}) const;

    /// The trained function that today's stands for; null for a new one.
    const SourceFunction* originOf(Guid today) const { return before_.find(renames_.trained(today)); }

    /// By `LocationId`; all empty without a baseline.
    std::vector<SourceTag> tagsOf(const Function& function, Revision revision) const;
    /// `SourceTag::point` for each of the function's calls.
    std::vector<PointId> pointsOfCalls(const SourceFunction& function, Revision revision) const;
    /// The other trained functions from which code has moved into `today`.
    std::vector<const SourceFunction*> donorsOf(const SourceFunction& today) const;

private:
    Correspondence(std::pair<SourceGraph, SourceGraph> graphs, const Job& job);

    SourceGraph before_;
    SourceGraph after_;
    Renames renames_;
    std::optional<SourceMap> source_;
};

} // namespace pgolens
