#pragma once

#include "core/match/Match.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace pgolens {

/// One of a function's `sites`.
struct PassedSite {
    FunctionId function;
    std::uint32_t site = 0;
};

/// Whether contexts only pass the site, and none ends in it. The loader takes an allocation that it finds no
/// context for as a plain call.
inline bool isPassedThrough(const SiteMatch& site) {
    return site.role != SiteRole::Allocation || (site.site && site.hint == AllocationHint::None);
}

/// Calls `visit` once for each allocation context that passes sites of `functions`, with those sites.
void forEachPassingContext(const Match& match, llvm::ArrayRef<FunctionId> functions,
                           llvm::function_ref<void(AllocationId, llvm::ArrayRef<PassedSite>)> visit);

/// The same with each context's weight. `contextWeights` are by `AllocationId`; without them it is the bytes.
void forEachPassingContext(const Match& match, llvm::ArrayRef<FunctionId> functions,
                           llvm::ArrayRef<std::uint64_t> contextWeights,
                           llvm::function_ref<void(std::uint64_t, llvm::ArrayRef<PassedSite>)> visit);

/// By site of the function: the weight of the contexts that pass it.
std::vector<std::uint64_t> weighSites(const Match& match, FunctionId function,
                                      llvm::ArrayRef<std::uint64_t> contextWeights);

} // namespace pgolens
