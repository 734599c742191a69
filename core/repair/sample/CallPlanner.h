#pragma once

#include "core/repair/sample/SampleMoves.h"

#include <optional>
#include <vector>

namespace pgolens {

/// A call of the profile on its way to its place in today's code.
struct RoutedCall {
    /// The calls that are still to be made to reach it; the last is the call itself.
    std::vector<Hop> way;
    /// The instance that was inlined there; else it is the target of a line with `lineCount` samples.
    const SampleRecord* inlinee = nullptr;
    SymbolCount target;
    std::uint64_t lineCount = 0;
};

/// What becomes of the calls of one trained instance.
struct RoutedCalls {
    std::vector<RoutedCall> calls;
    /// Instances whose call is gone. Their code may have moved into the caller, and their own calls are among
    /// `calls`.
    std::vector<const SampleRecord*> dissolved;
    /// Instances whose call has moved to where the caller does not lead.
    std::vector<const SampleRecord*> detached;
};

/// Answers, under one plan, where the functions and calls of a sample profile are today.
class CallPlanner {
public:
    CallPlanner(const SampleMoves& moves, const SamplePlan& plan) : moves_(moves), plan_(plan) {}

    const SampleStep& stepOf(Symbol symbol) const { return plan_.at(symbol.guid); }
    /// Today's function for a name; null where the name stays as it is.
    const SourceFunction* todayOf(Symbol symbol) const;
    /// The same for the callee at the end of a way, which may be one that has taken its place.
    const SourceFunction* endOf(llvm::ArrayRef<Hop> way, Symbol callee) const;
    Symbol nameOf(Symbol old, const SourceFunction* today) const;
    /// Null where the samples stay where they are.
    const SampleMove* moveOf(Symbol old, const SourceFunction* today) const;

    RoutedCalls route(const SampleRecord& record, const SampleMove* move) const;
    /// Fills in today's `callers` of a record with a context, and returns today's function at their end.
    const SourceFunction* routeContext(const SampleRecord& record, std::vector<ContextFrame>& callers) const;

private:
    /// The calls by which a function under `move` now reaches `callee`; none if it no longer does. Unless
    /// `isDirect`, `caller` is a function in between that is gone.
    std::vector<Hop> wayTo(Symbol caller, SampleLocation from, Symbol callee, const SampleMove* move,
                           bool isDirect) const;
    void addCalls(const SampleRecord& record, const SampleMove* move, bool isDirect,
                  RoutedCalls& routed) const;

    const SampleMoves& moves_;
    const SamplePlan& plan_;
};

} // namespace pgolens
