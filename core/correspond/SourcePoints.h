#pragma once

#include "core/program/Program.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <cstdint>
#include <tuple>
#include <vector>

namespace pgolens {

using PointId = Id<struct SourcePoint>;
using BodyId = Id<struct SourceBody>;

/// A line and column that has code. All copies of that code, inlined or instantiated, share it.
struct SourcePoint {
    BodyId body;
    std::uint32_t line = 0;
    std::uint32_t column = 0;
    /// As in `Location`.
    std::uint32_t statementHash = 0;
    std::uint32_t phraseHash = 0;
    /// The fingerprints of its most telling instruction, for source that was edited or is not to be had.
    std::uint32_t shape = 0;
    std::uint32_t detail = 0;
    std::uint32_t copies = 0;
};

/// The text of one function. All instances of a template share it.
struct SourceBody {
    /// As in `Scope`, without repeats.
    std::vector<Name> names;
    std::uint32_t textHash = 0;
    Span points;
};

/// The points of some of a revision's functions, in the order of their bodies, lines and columns.
class SourcePoints {
public:
    /// Of the scopes that have one of `names`, wherever they are inlined.
    SourcePoints(const Program& program, const llvm::DenseSet<Name>& names);

    const std::vector<SourcePoint>& points() const { return points_; }
    const std::vector<SourceBody>& bodies() const { return bodies_; }
    const SourcePoint& operator[](PointId id) const { return points_[id.index()]; }
    const SourceBody& operator[](BodyId id) const { return bodies_[id.index()]; }

    /// None for code that is not among them.
    BodyId bodyOf(const Scope& scope) const { return bodyIds_.lookup(keyOf(scope)); }
    PointId find(BodyId body, std::uint32_t line, std::uint32_t column) const;
    /// By `LocationId`.
    std::vector<PointId> pointsOf(const Function& function) const;

private:
    class Collector;
    using BodyKey = std::tuple<Name, std::uint32_t, std::uint32_t>;
    static BodyKey keyOf(const Scope& scope);

    std::vector<SourcePoint> points_;
    std::vector<SourceBody> bodies_;
    llvm::DenseMap<BodyKey, BodyId> bodyIds_;
};

/// Whether the facts have hashes of the source. Old snapshots, and IR without its source, have none.
bool hasSource(const Function& function);
bool hasSource(const Program& program);

} // namespace pgolens
