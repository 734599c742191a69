#pragma once

#include "core/match/Match.h"

namespace pgolens {

/// Holds single instrumentation records against single functions. Safe to use from several threads.
class RecordMatcher {
public:
    /// `program`, which may be null, helps to name targets. Both must outlive this. If `isBrief`, no result
    /// has sites.
    RecordMatcher(const InstrProfile& profile, const Program* program, bool isBrief = false);

    const InstrProfile& profile() const { return profile_; }

    /// `Hash`, `CounterCount`, `ValueSiteCount` (the counters still fit) or `None`.
    Mismatch compare(const InstrRecord& record, const FunctionSummary& function) const;

    /// What the compiler makes of `record` if it finds it for `code`, whatever their names.
    /// The code's sites come first, in their order; then those that only the record has.
    FunctionMatch match(const InstrRecord& record, FunctionRef code) const;
    /// The same without counts and sites, which alone need the function's body.
    FunctionMatch judge(const InstrRecord& record, FunctionRef code) const;

    /// The record without code: its weight and value sites, all in `state`.
    FunctionMatch alone(const InstrRecord& record, State state, Name cause) const;

private:
    void addCodeSites(FunctionMatch& function, const InstrRecord& record) const;
    void addRecordedSites(FunctionMatch& function, const InstrRecord& record, ValueKind kind, State state,
                          Name cause) const;
    void setTargets(SiteMatch& site, const ValueSite& values) const;
    Name nameOf(Guid guid) const;

    const InstrProfile& profile_;
    const Program* program_;
    bool isBrief_;
    llvm::DenseMap<std::pair<const Unit*, Name>, Name> localKeys_;
    // Made when a target is not in the code.
    mutable std::once_flag keysHashed_;
    mutable std::vector<std::pair<Guid, llvm::StringRef>> keys_;
};

/// Whether a full match has counts of blocks for a function that was judged so.
bool givesCounts(const InstrRecord& record, const FunctionMatch& function, const InstrProfile& profile);

} // namespace pgolens
