#include "core/repair/instr/CallCounts.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace pgolens {
namespace {

FunctionRef definitionFor(const Program& program, FunctionRef caller, Name callee, Name hiddenCallee) {
    const Name symbol = callee.empty() ? hiddenCallee : callee;
    if (const FunctionRef own = program.find(caller.unit, symbol))
        return own;
    for (const FunctionRef& definition : program.named(symbol))
        if (definition.summary().linkage != Linkage::Local)
            return definition;
    return {};
}

/// One for each direct call of a function that the program has. It decodes no body.
std::vector<FunctionRef> calleesOf(const Program& program, FunctionRef caller) {
    std::vector<FunctionRef> callees;
    for (const CallLink& call : caller.definition->links().calls)
        if (call.kind == CallLink::Kind::Direct)
            if (const FunctionRef callee = definitionFor(program, caller, call.callee, call.hiddenCallee))
                callees.push_back(callee);
    return callees;
}

} // namespace

FunctionRef calleeOf(const Program& program, FunctionRef caller, const Site& site) {
    return site.kind == SiteKind::Call ? definitionFor(program, caller, site.callee, site.hiddenCallee)
                                       : FunctionRef();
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
        if (!seen.insert({function.summary().key, function.summary().hash}).second)
            continue;
        pending.emplace_back(function, true);
        for (const FunctionRef callee : calleesOf(program, function))
            pending.emplace_back(callee, false);
    }
    std::ranges::reverse(order);
    return order;
}

std::optional<std::uint64_t> CallCounts::trainedEntriesOf(const FunctionHead& function) const {
    const auto found = trained_.find(function.key);
    if (found == trained_.end())
        return std::nullopt;
    std::uint64_t entries = found->second.entries;
    for (const std::function<std::uint64_t()>& more : found->second.pending)
        entries = llvm::SaturatingAdd(entries, more());
    return entries;
}

void CallCounts::addTrainedEntries(const FunctionHead& function, std::uint64_t entries) {
    std::uint64_t& sum = trained_[function.key].entries;
    sum = llvm::SaturatingAdd(sum, entries);
}

void CallCounts::addTrainedEntries(const FunctionHead& function, std::function<std::uint64_t()> entries) {
    trained_[function.key].pending.push_back(std::move(entries));
}

std::uint64_t CallCounts::inheritedByEachCall(const FunctionHead& function) const {
    return llvm::divideCeil(inheritedEntriesOf(function), std::max(callSites_.lookup(function.key), 1U));
}

void CallCounts::countCallsIn(llvm::ArrayRef<FunctionRef> callers) {
    for (const FunctionRef& caller : callers)
        for (const FunctionRef callee : calleesOf(program_, caller))
            ++callSites_[callee.summary().key];
}

} // namespace pgolens
