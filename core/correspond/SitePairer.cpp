#include "core/correspond/SitePairer.h"

#include "core/correspond/Confidence.h"

#include <llvm/ADT/STLExtras.h>

namespace pgolens {
namespace {

/// In an alignment, what an equal fingerprint of the call adds to the 1 that any pair of sites gains.
constexpr double gainOfFingerprint = 0.3;

std::vector<std::uint64_t> keysOf(const FingerprintedCode& code) {
    std::vector<std::uint64_t> keys;
    for (const auto [site, callee] : llvm::zip_equal(code.function.sites, code.callees))
        keys.push_back(mixHash(static_cast<std::uint64_t>(site.kind) + 1, callee));
    return keys;
}

std::vector<std::uint64_t> sourceKeysOf(const FingerprintedCode& code, llvm::ArrayRef<std::uint64_t> keys) {
    std::vector<std::uint64_t> sourceKeys;
    for (const auto [site, key] : llvm::zip_equal(code.function.sites, keys)) {
        const SourceTag tag = code.tagOf(site.instruction);
        sourceKeys.push_back(tag.isUntouched ? mixHash(key, tag.context) : 0);
    }
    return sourceKeys;
}

} // namespace

SitePairer::SitePairer(const FingerprintedCode& before, const FingerprintedCode& after)
    : before_(before), after_(after), oldKeys_(keysOf(before)), newKeys_(keysOf(after)),
      table_(oldKeys_.size(), newKeys_.size()) {}

bool SitePairer::canPair(IndexPair sites) const {
    return !contradicts(before_.tagOf(before_.function.sites[sites.first].instruction),
                        after_.tagOf(after_.function.sites[sites.second].instruction));
}

void SitePairer::pair(IndexPair sites, float confidence, Reason reason) {
    if (reason == Reason::Pinned || canPair(sites))
        table_.pair(sites.first, sites.second, confidence, reason);
}

std::vector<Origin<SiteId>> SitePairer::finish(llvm::ArrayRef<Origin<BlockId>> blocks,
                                               BlockPairer::Extent extent) && {
    for (const IndexPair& sites :
         pairUniqueKeys(sourceKeysOf(before_, oldKeys_), sourceKeysOf(after_, newKeys_)))
        pair(sites, confidence::sameSource, Reason::SameSource);
    alignInBlocks(blocks, /*needsSameCallee=*/true);
    if (extent == BlockPairer::Extent::WholeFunction) {
        for (const IndexPair& sites : pairUniqueKeys(oldKeys_, newKeys_))
            pair(sites,
                 after_.callees[sites.second] == 0 ? confidence::onlyIndirectCall : confidence::onlyCall,
                 Reason::SameCalls);
        align({0, static_cast<std::uint32_t>(oldKeys_.size())},
              {0, static_cast<std::uint32_t>(newKeys_.size())},
              /*needsSameCallee=*/true, confidence::orderAlone, Reason::SameOrder);
    }
    alignInBlocks(blocks, /*needsSameCallee=*/false);
    return std::move(table_.origins);
}

void SitePairer::alignInBlocks(llvm::ArrayRef<Origin<BlockId>> blocks, bool needsSameCallee) {
    for (const auto [block, origin] : llvm::zip_equal(after_.function.blocks, blocks))
        if (origin.id)
            align(before_.function[origin.id].sites, block.sites, needsSameCallee,
                  origin.confidence * (needsSameCallee ? 1 : confidence::orderAlone), Reason::SameBlock);
}

void SitePairer::align(Span oldSites, Span newSites, bool needsSameCallee, float confidence, Reason reason) {
    std::vector<std::uint32_t> rows;
    std::vector<std::uint32_t> columns;
    for (std::uint32_t index = oldSites.begin; index < oldSites.end; ++index)
        if (!table_.isUsed[index])
            rows.push_back(index);
    for (std::uint32_t index = newSites.begin; index < newSites.end; ++index)
        if (!table_.origins[index].id)
            columns.push_back(index);
    const auto gain = [&](std::uint32_t row, std::uint32_t column) {
        const Site& before = before_.function.sites[rows[row]];
        const Site& after = after_.function.sites[columns[column]];
        if (before.kind != after.kind ||
            (needsSameCallee && oldKeys_[rows[row]] != newKeys_[columns[column]]) ||
            !canPair({rows[row], columns[column]}))
            return 0.0;
        const Instruction& oldCall = before_.function.instructions[before.instruction];
        const Instruction& newCall = after_.function.instructions[after.instruction];
        return 1 + gainOfFingerprint *
                       (int{oldCall.shape == newCall.shape} + int{oldCall.detail == newCall.detail});
    };
    for (const auto& [row, column] : alignSequences(rows.size(), columns.size(), gain))
        pair({rows[row], columns[column]}, confidence, reason);
}

} // namespace pgolens
