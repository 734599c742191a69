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

bool startsWith(llvm::ArrayRef<MemFrame> stack, llvm::ArrayRef<MemFrame> prefix) {
    return stack.take_front(prefix.size()) == prefix;
}

/// A record's entries by the frames at which a call can enter them.
class RecordIndex {
public:
    RecordIndex(const MemRecord& record, const UndriftMap& undrift, const MatchOptions& options)
        : record_(record), options_(options) {
        for (const auto [index, allocation] : llvm::enumerate(record.allocations)) {
            const MemStack& stack = allocationStacks_.emplace_back(undrifted(allocation.stack, undrift));
            entries_[stack.front()].allocations.push_back(index);
            hasColumns_ |= stack.front().column != 0;
        }
        for (const auto [index, callSite] : llvm::enumerate(record.callSites))
            for (const auto [depth, frame] :
                 llvm::enumerate(callStacks_.emplace_back(undrifted(callSite.stack, undrift)))) {
                entries_[frame].callSites.emplace_back(index, depth);
                hasColumns_ |= frame.column != 0;
                if (frame.function == record.function)
                    break;
            }
    }

    std::optional<CallFit> fit(FunctionRef code, SiteId id) const {
        const Site& site = (*code)[id];
        MemStack frames;
        for (const Location* frame : code->inlineStack(site.location)) {
            frames.push_back(memFrameOf(*code, *frame));
            frames.back().column *= hasColumns_ ? 1 : 0;
        }
        const llvm::ArrayRef<MemFrame> stack = llvm::ArrayRef(frames).drop_until(
            [this](const MemFrame& frame) { return entries_.contains(frame); });
        if (stack.empty())
            return std::nullopt;
        const Entries& entries = entries_.at(stack.front());
        CallFit fit = {id};
        if (site.isAllocation && !entries.allocations.empty())
            takeAllocations(fit, entries, stack, *code.unit);
        else
            takeCallSites(fit, entries, stack, site);
        return fit.allocations.empty() && fit.callSites.empty() ? std::nullopt
                                                                : std::optional(std::move(fit));
    }

private:
    struct Entries {
        std::vector<std::size_t> allocations;
        /// Each with the depth of the frame in its stack.
        std::vector<std::pair<std::size_t, std::size_t>> callSites;
    };

    const AllocationInfo& infoOf(std::size_t index) const { return record_.allocations[index].info; }

    void takeAllocations(CallFit& fit, const Entries& entries, llvm::ArrayRef<MemFrame> stack,
                         const Unit& unit) const {
        std::map<MemStack, std::size_t> kept;
        for (const std::size_t index : entries.allocations)
            if (startsWith(allocationStacks_[index], stack)) {
                std::size_t& holder = kept.try_emplace(allocationStacks_[index], index).first->second;
                if (outranks(infoOf(index), infoOf(holder), options_))
                    holder = index;
            }
        std::set<AllocationHint> classes;
        long double bytes = 0;
        long double coldBytes = 0;
        for (const auto& [context, index] : kept) {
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

    void takeCallSites(CallFit& fit, const Entries& entries, llvm::ArrayRef<MemFrame> stack,
                       const Site& site) const {
        std::set<Guid> known;
        for (const auto& [index, depth] : entries.callSites) {
            if (!startsWith(llvm::ArrayRef(callStacks_[index]).drop_front(depth), stack))
                continue;
            fit.callSites.push_back(index);
            fit.entry = placeOf(record_.callSites[index].stack[depth]);
            // Entered further up, an entry names the callee that the profiled binary had inlined there.
            const llvm::ArrayRef<Guid> callees = depth == 0
                                                     ? llvm::ArrayRef(record_.callSites[index].callees)
                                                     : llvm::ArrayRef(callStacks_[index][depth - 1].function);
            for (const Guid callee : callees)
                if (site.callee.empty() && known.insert(callee).second)
                    fit.callees.push_back(callee);
        }
    }

    const MemRecord& record_;
    const MatchOptions& options_;
    std::vector<MemStack> allocationStacks_;
    std::vector<MemStack> callStacks_;
    std::map<MemFrame, Entries> entries_;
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
