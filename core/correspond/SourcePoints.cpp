#include "core/correspond/SourcePoints.h"

#include "core/correspond/Alignment.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

#include <algorithm>

namespace pgolens {

class SourcePoints::Collector {
public:
    Collector(SourcePoints& result, const llvm::DenseSet<Name>& names) : result_(result), names_(names) {}

    void add(const Definition& definition) {
        if (llvm::any_of(definition.scopes(),
                         [&](const Scope& scope) { return names_.contains(scope.function); }) &&
            definitions_.insert({definition.summary().key, definition.summary().codeDigest}).second)
            addPoints(*definition.borrow());
    }

private:
    void addPoints(const Function& function) {
        std::vector<BodyId> bodies;
        for (const Scope& scope : function.scopes)
            bodies.push_back(names_.contains(scope.function) ? addBody(scope) : BodyId());

        std::vector<PointId> points(function.locations.size());
        llvm::DenseSet<std::pair<std::uint32_t, std::uint32_t>> copies;
        for (const auto [location, point] : llvm::zip_equal(function.locations, points)) {
            if (!bodies[location.scope.index()] || location.line == 0)
                continue;
            point = addPoint(bodies[location.scope.index()], location);
            if (copies.insert({point.index(), location.inlinedAt.index()}).second)
                ++result_.points_[point.index()].copies;
        }
        describe(function, points);
    }

    /// How much an instruction says about its point. Inlining changes the operands of a copy.
    enum class Rank : std::uint8_t {
        None,
        InlinedOther,
        Other,
        InlinedCall,
        Call,
        InlinedDecision,
        Decision
    };

    BodyId addBody(const Scope& scope) {
        const auto [entry, isNew] = result_.bodyIds_.try_emplace(keyOf(scope), result_.bodies_.size());
        if (isNew)
            result_.bodies_.push_back({.textHash = scope.textHash});
        if (bodyNames_.insert({entry->second.index(), scope.function}).second)
            result_.bodies_[entry->second.index()].names.push_back(scope.function);
        return entry->second;
    }

    PointId addPoint(BodyId body, const Location& location) {
        const auto [entry, isNew] =
            pointIds_.try_emplace({body.index(), location.line, location.column}, result_.points_.size());
        if (isNew) {
            result_.points_.push_back(
                {body, location.line, location.column, location.statementHash, location.phraseHash});
            ranks_.push_back(Rank::None);
        }
        return entry->second;
    }

    void describe(const Function& function, llvm::ArrayRef<PointId> points) {
        const auto offer = [&](LocationId location, Rank own, Rank inlined, std::uint32_t shape,
                               std::uint64_t detail) {
            const PointId point = location ? points[location.index()] : PointId();
            const Rank rank = point && function[location].inlinedAt ? inlined : own;
            if (!point || rank <= ranks_[point.index()])
                return;
            ranks_[point.index()] = rank;
            result_.points_[point.index()].shape = shape;
            result_.points_[point.index()].detail = static_cast<std::uint32_t>(detail);
        };
        for (const Instruction& instruction : function.instructions)
            offer(instruction.location, Rank::Other, Rank::InlinedOther, instruction.shape,
                  instruction.detail);
        for (const Location& location : function.locations)
            offer(location.inlinedAt, Rank::Call, Rank::InlinedCall, 0,
                  function[location.scope].function.hash());
        for (const Site& site : function.sites)
            if (const Instruction& call = function.instructions[site.instruction]; !site.callee.empty())
                offer(site.location, Rank::Call, Rank::InlinedCall, call.shape, site.callee.hash());
        for (const Block& block : function.blocks)
            if (const Instruction& last = function.instructionsOf(block).back(); decides(block))
                offer(last.location, Rank::Decision, Rank::InlinedDecision, last.shape, last.test());
    }

    SourcePoints& result_;
    const llvm::DenseSet<Name>& names_;
    llvm::DenseSet<std::pair<Name, std::uint64_t>> definitions_;
    llvm::DenseSet<std::pair<std::uint32_t, Name>> bodyNames_;
    llvm::DenseMap<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>, PointId> pointIds_;
    /// By `PointId`, before the points are sorted.
    std::vector<Rank> ranks_;
};

SourcePoints::SourcePoints(const Program& program, const llvm::DenseSet<Name>& names) {
    if (names.empty())
        return;
    Collector collector(*this, names);
    for (const FunctionRef& function : program.distinct())
        collector.add(*function.definition);
    std::ranges::sort(points_, {}, [](const SourcePoint& point) {
        return std::tuple(point.body, point.line, point.column);
    });
    for (std::uint32_t index = 0; index < points_.size(); ++index) {
        Span& span = bodies_[points_[index].body.index()].points;
        span = {span.size() == 0 ? index : span.begin, index + 1};
    }
}

SourcePoints::BodyKey SourcePoints::keyOf(const Scope& scope) {
    // Units reach one header by different paths. Where the text is known, it tells files of one name apart.
    return {scope.textHash == 0 ? scope.file : Name(llvm::sys::path::filename(scope.file.text())), scope.line,
            scope.textHash};
}

PointId SourcePoints::find(BodyId body, std::uint32_t line, std::uint32_t column) const {
    if (!body)
        return {};
    const Span span = (*this)[body].points;
    const llvm::ArrayRef<SourcePoint> points = llvm::ArrayRef(points_).slice(span.begin, span.size());
    const SourcePoint* found = llvm::partition_point(points, [&](const SourcePoint& point) {
        return std::pair(point.line, point.column) < std::pair(line, column);
    });
    return found != points.end() && found->line == line && found->column == column
               ? PointId(found - points_.data())
               : PointId();
}

std::vector<PointId> SourcePoints::pointsOf(const Function& function) const {
    std::vector<BodyId> bodies;
    for (const Scope& scope : function.scopes)
        bodies.push_back(bodyOf(scope));
    std::vector<PointId> points;
    points.reserve(function.locations.size());
    for (const Location& location : function.locations)
        points.push_back(find(bodies[location.scope.index()], location.line, location.column));
    return points;
}

bool hasSource(const Function& function) {
    return !function.scopes.empty() && function.scopes.front().textHash != 0;
}

bool hasSource(const Program& program) {
    return llvm::any_of(program.distinct(),
                        [](const FunctionRef& function) { return function.summary().hasSource(); });
}

} // namespace pgolens
