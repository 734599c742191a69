#pragma once

#include "core/program/Function.h"

#include <optional>

namespace pgolens {

/// 128 bits, so that equal ones can be taken for equal content.
using WideDigest = std::pair<std::uint64_t, std::uint64_t>;

/// The lengths of the lists in a function's instrumentation record.
struct RecordShape {
    /// One for each of `Function::counterPlans`, with the counters of selects.
    std::array<std::uint32_t, 4> counters = {};
    std::uint32_t frontEndCounters = 0;
    /// By `SiteKind`.
    std::array<std::uint32_t, 4> sites = {};

    std::uint32_t sitesOf(SiteKind kind) const { return sites[static_cast<std::size_t>(kind)]; }
    bool operator==(const RecordShape&) const = default;
};

/// Enough of a function to tell whether a record fits it, and whether it has changed. It is always in memory.
/// Snapshots hold the digests, so they must stay as they are.
struct FunctionSummary : FunctionHead {
    /// Of all the function's facts.
    WideDigest identity;
    /// Of its instructions, edges and callees. Like the next, it leaves the highest bit free for hash tables.
    std::uint64_t codeDigest = 0;
    /// Of those and its statements.
    std::uint64_t sourceDigest = 0;
    /// Of those and the places of its counters and sites.
    std::uint64_t countingDigest = 0;
    RecordShape shape;
    std::uint32_t instructions = 0;
    /// The first of `Function::scopes`.
    std::optional<Scope> ownScope;

    std::uint64_t digest(bool comparesSource) const { return comparesSource ? sourceDigest : codeDigest; }
    /// Whether the facts have hashes of the source. Old snapshots, and IR without its source, have none.
    bool hasSource() const { return ownScope && ownScope->textHash != 0; }
    bool operator==(const FunctionSummary&) const = default;
};

RecordShape recordShapeOf(const Function& function);
FunctionSummary summaryOf(const Function& function);

} // namespace pgolens
