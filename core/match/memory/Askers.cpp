#include "core/match/memory/Askers.h"

#include "core/match/SystemCode.h"

#include <map>

namespace pgolens {

bool Askers::canAsk(const FrameMatch& frame) {
    if (frame.name.empty())
        return false;
    const auto [entry, isNew] = isSystem_.try_emplace(frame.guid);
    if (isNew)
        entry->second = isSystemCode(frame.name, frame.position.file);
    return !entry->second;
}

MainAsker Askers::mainAskerOf(const Match& match, llvm::ArrayRef<AllocationId> contexts,
                              llvm::ArrayRef<std::uint64_t> contextWeights) {
    std::map<Guid, SymbolCount> askers;
    for (const AllocationId id : contexts) {
        const std::uint64_t weight =
            contextWeights.empty() ? match[id].info[MemField::TotalSize] : contextWeights[id.index()];
        if (weight == 0)
            continue;
        const auto frame =
            llvm::find_if(match[id].frames, [this](const FrameMatch& each) { return canAsk(each); });
        const Symbol symbol = frame == match[id].frames.end() ? Symbol() : Symbol{frame->name, frame->guid};
        SymbolCount& asker = askers.try_emplace(symbol.guid, SymbolCount{symbol}).first->second;
        asker.count = llvm::SaturatingAdd(asker.count, weight);
    }
    const auto heaviest =
        std::ranges::max_element(askers, {}, [](const auto& entry) { return entry.second.count; });
    return askers.empty() ? MainAsker() : MainAsker{heaviest->second.symbol, askers.size() > 1};
}

std::vector<MainAsker> askersOfFunctions(const Match& match, llvm::ArrayRef<std::uint64_t> contextWeights) {
    std::map<FunctionId, std::vector<AllocationId>> held;
    for (const auto& [index, context] : llvm::enumerate(match.allocations))
        held[context.function].emplace_back(index);
    Askers askers;
    std::vector<MainAsker> found(match.functions.size());
    for (const auto& [function, contexts] : held)
        if (isSystemCode(match[function].name, match[function].position.file))
            found[function.index()] = askers.mainAskerOf(match, contexts, contextWeights);
    return found;
}

} // namespace pgolens
