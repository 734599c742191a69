#include "core/repair/instr/CallCounts.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace pgolens {

FunctionRef calleeOf(const Program& program, FunctionRef caller, const Site& site) {
    if (site.kind != SiteKind::Call)
        return {};
    const llvm::ArrayRef<FunctionRef> definitions =
        program.named(site.callee.empty() ? site.hiddenCallee : site.callee);
    FunctionRef external;
    for (const FunctionRef& definition : definitions) {
        if (definition.unit == caller.unit)
            return definition;
        if (!external && definition->linkage != Linkage::Local)
            external = definition;
    }
    return external;
}

std::vector<FunctionRef> callersFirst(const Program& program, llvm::ArrayRef<FunctionRef> functions) {
    std::vector<FunctionRef> order;
    llvm::DenseSet<std::pair<Name, std::uint64_t>> seen;
    // The second of each pair says that the function's callees are done.
    std::vector<std::pair<FunctionRef, bool>> pending;
    for (const FunctionRef& function : functions)
        pending.emplace_back(function, false);
    while (!pending.empty()) {
        const auto [function, isDone] = pending.back();
        pending.pop_back();
        if (isDone)
            order.push_back(function);
        if (!seen.insert({function->key, function->hash}).second)
            continue;
        pending.emplace_back(function, true);
        for (const Site& site : function->sites)
            if (const FunctionRef callee = calleeOf(program, function, site))
                pending.emplace_back(callee, false);
    }
    std::ranges::reverse(order);
    return order;
}

std::optional<std::uint64_t> CallCounts::trainedEntriesOf(const Function& function) const {
    const auto found = trained_.find(function.key);
    return found == trained_.end() ? std::nullopt : std::optional(found->second);
}

void CallCounts::addTrainedEntries(const Function& function, std::uint64_t entries) {
    trained_[function.key] = llvm::SaturatingAdd(trained_[function.key], entries);
}

std::uint64_t CallCounts::inheritedByEachCall(const Function& function) const {
    return llvm::divideCeil(inheritedEntriesOf(function), std::max(callSites_.lookup(function.key), 1U));
}

void CallCounts::countCallsIn(llvm::ArrayRef<FunctionRef> callers) {
    for (const FunctionRef& caller : callers)
        for (const Site& site : caller->sites)
            if (const FunctionRef callee = calleeOf(caller, site))
                ++callSites_[callee->key];
}

} // namespace pgolens
