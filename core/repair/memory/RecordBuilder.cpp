#include "core/repair/memory/RecordBuilder.h"

#include "core/match/memory/RecordFit.h"

#include <set>

namespace pgolens {
namespace {

std::uint64_t extendStackKey(std::uint64_t key, const MemFrame& frame) {
    return mixHash(mixHash(key, frame.function), (std::uint64_t{frame.lineOffset} << 32) | frame.column);
}

/// The frames up to the first that was not inlined.
llvm::ArrayRef<MemFrame> firstGroup(llvm::ArrayRef<MemFrame> stack) {
    return stack.take_front(stack.take_while([](const MemFrame& frame) { return frame.isInlined; }).size() +
                            1);
}

} // namespace

/// Records under construction. An entry that is added to one twice is kept once.
class RecordBuilder::Records {
public:
    MemRecord& operator[](Guid function) {
        return records_.try_emplace(function, MemRecord{function}).first->second;
    }

    void addAllocation(const Allocation& allocation, llvm::ArrayRef<MemFrame> owners) {
        for (const MemFrame& owner : owners)
            if (allocations_.emplace(owner.function, allocation.stack, allocation.info).second)
                (*this)[owner.function].allocations.push_back(allocation);
    }

    void addCallSite(const MemCallSite& site) {
        for (const MemFrame& owner : site.stack) {
            std::vector<MemCallSite>& sites = (*this)[owner.function].callSites;
            const auto [entry, isNew] = callSites_.try_emplace({owner.function, site.stack}, sites.size());
            if (isNew)
                sites.push_back(site);
            for (const Guid callee : site.callees)
                if (!llvm::is_contained(sites[entry->second].callees, callee))
                    sites[entry->second].callees.push_back(callee);
        }
    }

    void keepCallSite(Guid function, MemCallSite site) {
        callSites_.try_emplace({function, site.stack}, (*this)[function].callSites.size());
        (*this)[function].callSites.push_back(std::move(site));
    }

    std::vector<MemRecord> take() {
        std::vector<MemRecord> records;
        for (auto& [function, record] : records_)
            records.push_back(std::move(record));
        return records;
    }

private:
    std::map<Guid, MemRecord> records_;
    std::set<std::tuple<Guid, MemStack, AllocationInfo>> allocations_;
    std::map<std::pair<Guid, MemStack>, std::size_t> callSites_;
};

RecordBuilder::RecordBuilder(const Program& program) {
    for (const FunctionRef& function : program.functions())
        for (const Site& site : function->sites) {
            std::uint64_t key = 0;
            for (const Location* frame : function->inlineStack(site.location))
                key = extendStackKey(key, memFrameOf(*function, *frame));
            inlineStacks_.insert(key);
        }
}

std::size_t RecordBuilder::inlineDepth(llvm::ArrayRef<MemFrame> stack) const {
    std::size_t depth = 0;
    std::uint64_t key = 0;
    for (const auto [index, frame] : llvm::enumerate(stack)) {
        key = extendStackKey(key, frame);
        depth = inlineStacks_.contains(key) ? index + 1 : depth;
    }
    return depth;
}

void RecordBuilder::addContext(Allocation context, Records& records) const {
    // What today's code has inlined must be inlined in the stack too.
    for (std::size_t index = 0; index < context.stack.size();) {
        const std::size_t end =
            index + std::max<std::size_t>(inlineDepth(llvm::ArrayRef(context.stack).drop_front(index)), 1);
        for (; index < end; ++index)
            context.stack[index].isInlined |= index + 1 < end;
    }
    const llvm::ArrayRef<MemFrame> owners = firstGroup(context.stack);
    records.addAllocation(context, owners);
    if (owners.size() > 1)
        records.addCallSite({owners.vec()});
    for (llvm::ArrayRef<MemFrame> rest = llvm::ArrayRef(context.stack).drop_front(owners.size());
         !rest.empty();) {
        const llvm::ArrayRef<MemFrame> group = firstGroup(rest);
        records.addCallSite({group.vec()});
        rest = rest.drop_front(group.size());
    }
}

MemProfile RecordBuilder::rebuild(const MemProfile& profile, const StackRewriter& rewriter,
                                  const FramePlan& plan) const {
    std::map<MemStack, MemStack> rewritten;
    const auto rewrite = [&](const MemStack& stack) -> const MemStack& {
        const auto [entry, isNew] = rewritten.try_emplace(stack);
        if (isNew)
            entry->second = rewriter.rewrite(stack, plan);
        return entry->second;
    };
    Records records;
    std::set<std::pair<MemStack, AllocationInfo>> movedContexts;
    std::vector<MemCallSite> movedSites;
    for (const MemRecord& record : profile.records) {
        for (const Allocation& allocation : record.allocations) {
            if (const MemStack& stack = rewrite(allocation.stack); stack != allocation.stack)
                movedContexts.emplace(stack, allocation.info);
            else
                records[record.function].allocations.push_back(allocation);
        }
        for (MemCallSite site : record.callSites) {
            for (Guid& callee : site.callees)
                if (const FrameStep& step = plan.at(callee); step.action == Action::Move)
                    callee = step.after->guid;
            if (const MemStack& stack = rewrite(site.stack); stack != site.stack)
                movedSites.push_back({stack, site.callees});
            else
                records.keepCallSite(record.function, std::move(site));
        }
    }
    for (const MemCallSite& site : movedSites)
        records.addCallSite(site);
    for (const auto& [stack, info] : movedContexts)
        addContext({stack, info}, records);
    return {records.take(), profile.schema, profile.names};
}

} // namespace pgolens
