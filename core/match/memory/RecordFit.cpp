#include "core/match/memory/RecordFit.h"

#include "core/match/CodeFacts.h"
#include "core/match/memory/Contexts.h"

#include <set>

namespace pgolens {
namespace {

MemStack undrifted(const MemStack& stack, const UndriftMap& undrift) {
    MemStack result;
    result.reserve(stack.size());
    for (const MemFrame& frame : stack) {
        const auto moved = undrift.find(placeOf(frame));
        result.push_back(moved == undrift.end() ? placeOf(frame) : moved->second);
    }
    return result;
}

/// The entries of `map` whose stacks start with `prefix`.
template <typename Map>
auto startingWith(const Map& map, const MemStack& prefix) {
    const auto first = map.lower_bound(prefix);
    return std::ranges::subrange(first, std::find_if(first, map.end(), [&](const auto& entry) {
                                     return llvm::ArrayRef(entry.first).take_front(prefix.size()) !=
                                            llvm::ArrayRef(prefix);
                                 }));
}

template <typename Map>
bool hasLeaf(const Map& map, const MemFrame& frame) {
    const auto first = map.lower_bound(MemStack{frame});
    return first != map.end() && first->first.front() == frame;
}

/// A record's entries by the stacks with which a call can enter them.
class RecordIndex {
public:
    RecordIndex(const MemRecord& record, const UndriftMap& undrift, const MatchOptions& options)
        : record_(record), options_(options) {
        for (const auto [index, allocation] : llvm::enumerate(record.allocations)) {
            auto& [stack, kept] =
                *allocations_.try_emplace(undrifted(allocation.stack, undrift), index).first;
            if (outranks(infoOf(index), infoOf(kept), options_))
                kept = index;
            hasColumns_ |= stack.front().column != 0;
        }
        for (const auto [index, callSite] : llvm::enumerate(record.callSites)) {
            const MemStack stack = undrifted(callSite.stack, undrift);
            for (const auto [depth, frame] : llvm::enumerate(stack)) {
                callSites_.emplace(llvm::ArrayRef(stack).drop_front(depth), CallEntry(index, depth));
                hasColumns_ |= frame.column != 0;
                if (frame.function == record.function)
                    break;
            }
        }
    }

    std::optional<CallFit> fit(FunctionRef code, SiteId id) const {
        const Site& site = (*code)[id];
        MemStack frames;
        for (const Location* frame : code->inlineStack(site.location)) {
            frames.push_back(memFrameOf(*code, *frame));
            frames.back().column *= hasColumns_ ? 1 : 0;
        }
        const MemStack stack = llvm::ArrayRef(frames).drop_until([this](const MemFrame& frame) {
            return hasLeaf(allocations_, frame) || hasLeaf(callSites_, frame);
        });
        if (stack.empty())
            return std::nullopt;
        CallFit fit = {id};
        if (site.isAllocation && hasLeaf(allocations_, stack.front()))
            takeAllocations(fit, stack, *code.unit);
        else
            takeCallSites(fit, stack,
                          site.callee.empty() &&
                              loaderFlag(*code.unit, "memprof-attach-calleeguids").value_or(true));
        return fit.allocations.empty() && fit.callSites.empty() ? std::nullopt
                                                                : std::optional(std::move(fit));
    }

private:
    /// The index of a call site, and the depth of the frame at which it is entered.
    using CallEntry = std::pair<std::size_t, std::size_t>;

    const AllocationInfo& infoOf(std::size_t index) const { return record_.allocations[index].info; }

    void takeAllocations(CallFit& fit, const MemStack& stack, const Unit& unit) const {
        std::set<AllocationHint> classes;
        long double bytes = 0;
        long double coldBytes = 0;
        for (const auto& [context, index] : startingWith(allocations_, stack)) {
            const AllocationHint hint = classify(infoOf(index), options_);
            fit.allocations.push_back(index);
            classes.insert(hint);
            bytes += infoOf(index)[MemField::TotalSize];
            coldBytes += hint == AllocationHint::Cold ? infoOf(index)[MemField::TotalSize] : 0;
        }
        const double dominant = loaderNumber(unit, "memprof-matching-cold-threshold", 100);
        if (dominant < 100 && coldBytes < bytes && coldBytes * 100 >= bytes * dominant)
            fit.hint = AllocationHint::Cold;
        else if (classes.size() == 1)
            fit.hint = *classes.begin();
        else if (!classes.empty())
            fit.hint =
                classes.contains(AllocationHint::Cold) ? AllocationHint::Ambiguous : AllocationHint::NotCold;
    }

    void takeCallSites(CallFit& fit, const MemStack& stack, bool takesCallees) const {
        std::set<CallEntry> entries;
        for (const auto& [frames, entry] : startingWith(callSites_, stack))
            entries.insert(entry);
        std::set<Guid> known;
        for (const auto& [index, depth] : entries) {
            const MemCallSite& recorded = record_.callSites[index];
            fit.callSites.push_back(index);
            fit.entry = placeOf(recorded.stack[depth]);
            // Entered further up, an entry names the callee that the profiled binary had inlined there.
            const llvm::ArrayRef<Guid> callees = depth == 0
                                                     ? llvm::ArrayRef(recorded.callees)
                                                     : llvm::ArrayRef(recorded.stack[depth - 1].function);
            for (const Guid callee : callees)
                if (takesCallees && known.insert(callee).second)
                    fit.callees.push_back(callee);
        }
    }

    const MemRecord& record_;
    const MatchOptions& options_;
    /// The index of the entry that the loader keeps for each context.
    std::map<MemStack, std::size_t> allocations_;
    std::multimap<MemStack, CallEntry> callSites_;
    /// Without any, the loader takes the code's columns for 0.
    bool hasColumns_ = false;
};

} // namespace

MemFrame memFrameOf(const Function& function, const Location& frame) {
    return {function[frame.scope].function.guid(), function.lineOffset(frame), frame.column};
}

std::vector<CallFit> fitRecord(const MemRecord& record, FunctionRef code, const UndriftMap& undrift,
                               const MatchOptions& options) {
    const RecordIndex index(record, undrift, options);
    std::vector<CallFit> fits;
    for (const auto [id, site] : llvm::enumerate(code->sites))
        if (isCall(site))
            if (std::optional<CallFit> fit = index.fit(code, SiteId(id)))
                fits.push_back(std::move(*fit));
    return fits;
}

} // namespace pgolens
