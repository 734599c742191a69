#include "core/repair/instr/NewCode.h"

namespace pgolens {

NewCode::NewCode(const InstrProfile& profile, const RecordMaker& maker, llvm::ArrayRef<FunctionRef> functions)
    : profile_(profile), maker_(maker), functions_(functions) {
    for (const auto [index, function] : llvm::enumerate(functions))
        bySymbol_[function->name].push_back(index);
}

void NewCode::addCaller(const Function& caller, llvm::ArrayRef<std::uint64_t> blockCounts) {
    if (blockCounts.empty())
        return;
    if (bySymbol_.contains(caller.name))
        entriesByKey_[caller.key] = std::max(entriesByKey_[caller.key], blockCounts.front());
    for (const Site& site : caller.sites)
        if (site.kind == SiteKind::Call && bySymbol_.contains(site.callee))
            calls_[site.callee] = llvm::SaturatingAdd(calls_[site.callee], blockCounts[site.block.index()]);
}

std::vector<FunctionRef> NewCode::callersFirst() const {
    std::vector<FunctionRef> order;
    std::vector<bool> isSeen(functions_.size());
    // The second of each pair says that the function's callees are done.
    std::vector<std::pair<std::size_t, bool>> pending;
    for (std::size_t index = 0; index < functions_.size(); ++index)
        pending.emplace_back(index, false);
    while (!pending.empty()) {
        const auto [index, isDone] = pending.back();
        pending.pop_back();
        if (isDone)
            order.push_back(functions_[index]);
        if (isSeen[index])
            continue;
        isSeen[index] = true;
        pending.emplace_back(index, true);
        for (const Site& site : functions_[index]->sites)
            for (const std::size_t callee : bySymbol_.lookup(site.callee))
                pending.emplace_back(callee, false);
    }
    std::ranges::reverse(order);
    return order;
}

std::vector<InstrRecord> NewCode::estimate() {
    std::vector<InstrRecord> records;
    for (const FunctionRef& function : callersFirst()) {
        const auto namesake = entriesByKey_.find(function->key);
        const bool hasNamesake = namesake != entriesByKey_.end();
        const std::uint64_t entries = hasNamesake ? namesake->second : calls_.lookup(function->name);
        if (entries == 0 && !hasNamesake)
            continue;
        records.push_back(maker_.estimate(*function, entries));
        if (!hasNamesake)
            addCaller(*function, spreadCounters(*function, profile_, records.back().counters).blocks);
    }
    return records;
}

} // namespace pgolens
