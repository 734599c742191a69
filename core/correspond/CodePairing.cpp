#include "core/correspond/CodePairing.h"

#include "core/correspond/BlockPairer.h"

namespace pgolens {
namespace {

Guid todaysGuid(Name name) {
    return sourceName(name).guid();
}

/// Pairs the sites of two versions of a function whose blocks are paired.
class SitePairer {
public:
    SitePairer(const Function& before, const Function& after, CurrentGuid oldGuid, CodePairing& pairing)
        : before_(before), after_(after), pairing_(pairing), isUsed_(before.sites.size()) {
        for (const Site& site : before.sites)
            oldKeys_.push_back(mixHash(static_cast<std::uint64_t>(site.kind) + 1, oldGuid(site.callee)));
        for (const Site& site : after.sites)
            newKeys_.push_back(mixHash(static_cast<std::uint64_t>(site.kind) + 1, todaysGuid(site.callee)));
        pairing.sites.resize(after.sites.size());
    }

    void pair(IndexPair sites, float confidence, Reason reason) {
        if (isUsed_[sites.first] || pairing_.sites[sites.second].id)
            return;
        isUsed_[sites.first] = true;
        pairing_.sites[sites.second] = {SiteId(sites.first), confidence, reason};
    }

    void finish() {
        alignInBlocks(/*needsSameCallee=*/true);
        for (const IndexPair& sites : pairUniqueKeys(oldKeys_, newKeys_))
            pair(sites, after_.sites[sites.second].callee.empty() ? 0.8F : 0.92F, Reason::SameCalls);
        const Span oldSites = {0, static_cast<std::uint32_t>(oldKeys_.size())};
        const Span newSites = {0, static_cast<std::uint32_t>(newKeys_.size())};
        align(oldSites, newSites, /*needsSameCallee=*/true, 0.6F, Reason::SameOrder);
        alignInBlocks(/*needsSameCallee=*/false);
    }

private:
    void alignInBlocks(bool needsSameCallee) {
        for (const auto [index, origin] : llvm::enumerate(pairing_.blocks))
            if (origin.id)
                align(before_[origin.id].sites, after_.blocks[index].sites, needsSameCallee,
                      origin.confidence * (needsSameCallee ? 1 : 0.6F), Reason::SameBlock);
    }

    void align(Span oldSites, Span newSites, bool needsSameCallee, float confidence, Reason reason) {
        std::vector<std::uint32_t> rows;
        std::vector<std::uint32_t> columns;
        for (std::uint32_t index = oldSites.begin; index < oldSites.end; ++index)
            if (!isUsed_[index])
                rows.push_back(index);
        for (std::uint32_t index = newSites.begin; index < newSites.end; ++index)
            if (!pairing_.sites[index].id)
                columns.push_back(index);
        const auto gain = [&](std::uint32_t row, std::uint32_t column) {
            const Site& before = before_.sites[rows[row]];
            const Site& after = after_.sites[columns[column]];
            if (before.kind != after.kind ||
                (needsSameCallee && oldKeys_[rows[row]] != newKeys_[columns[column]]))
                return 0.0;
            const Instruction& oldCall = before_.instructions[before.instruction];
            const Instruction& newCall = after_.instructions[after.instruction];
            return 1 + (oldCall.shape == newCall.shape ? 0.3 : 0) +
                   (oldCall.detail == newCall.detail ? 0.3 : 0);
        };
        for (const auto& [row, column] : alignSequences(rows.size(), columns.size(), gain))
            pair({rows[row], columns[column]}, confidence, reason);
    }

    const Function& before_;
    const Function& after_;
    CodePairing& pairing_;
    std::vector<std::uint64_t> oldKeys_;
    std::vector<std::uint64_t> newKeys_;
    std::vector<bool> isUsed_;
};

CodePairing identityPairing(const Function& function) {
    CodePairing pairing;
    for (const auto [index, block] : llvm::enumerate(function.blocks)) {
        pairing.blocks.push_back({BlockId(index), 1, Reason::Unchanged});
        pairing.branches.push_back(block.edges.size() > 1 ? BlockId(index) : BlockId());
    }
    for (std::size_t index = 0; index < function.sites.size(); ++index)
        pairing.sites.push_back({SiteId(index), 1, Reason::Unchanged});
    return pairing;
}

} // namespace

std::optional<IndexPair> findPin(llvm::ArrayRef<std::string> before, llvm::ArrayRef<std::string> after,
                                 const Pins::value_type& pin) {
    const auto* const oldPart = llvm::find(before, pin.first);
    const auto* const newPart = llvm::find(after, pin.second);
    if (oldPart == before.end() || newPart == after.end())
        return std::nullopt;
    return IndexPair(oldPart - before.begin(), newPart - after.begin());
}

llvm::StringRef describe(Reason reason) {
    constexpr std::array<llvm::StringRef, 7> descriptions = {"pinned by you",
                                                             "unchanged",
                                                             "the same instructions",
                                                             "the same callees",
                                                             "alike, and next to a paired block",
                                                             "alike, and in the same order",
                                                             "in paired blocks"};
    return descriptions[static_cast<std::size_t>(reason)];
}

bool CodePairing::isIdentity() const {
    for (const auto [index, origin] : llvm::enumerate(blocks))
        if (origin.id != BlockId(index) || (branches[index] && branches[index] != BlockId(index)))
            return false;
    return true;
}

double CodePairing::confidence(llvm::ArrayRef<std::uint64_t> oldBlockCounts) const {
    // Each block counts a little, so that the figure also means something for code that never ran.
    const auto weightOf = [&](std::size_t index) { return 1 + static_cast<double>(oldBlockCounts[index]); };
    double paired = 0;
    double total = 0;
    for (std::size_t index = 0; index < oldBlockCounts.size(); ++index)
        total += weightOf(index);
    for (const Origin<BlockId>& origin : blocks)
        paired += origin.id ? origin.confidence * weightOf(origin.id.index()) : 0;
    return total == 0 ? 0 : paired / total;
}

bool hasSameEdges(const Function& before, const Function& after) {
    return std::ranges::equal(before.edges, after.edges, [](const Edge& left, const Edge& right) {
        return left.from == right.from && left.to == right.to && left.caseValue == right.caseValue;
    });
}

bool isSameCode(const Function& before, const Function& after, const Renames& renames) {

    const auto isSameSite = [&](const Site& left, const Site& right) {
        return left.kind == right.kind && left.instruction == right.instruction &&
               (left.callee == right.callee ||
                renames.current(todaysGuid(left.callee)) == todaysGuid(right.callee));
    };
    return std::ranges::equal(before.instructions, after.instructions, {}, &Instruction::detail,
                              &Instruction::detail) &&
           hasSameEdges(before, after) && std::ranges::equal(before.sites, after.sites, isSameSite);
}

CodePairing pairCode(const Function& before, const Function& after, const Renames& renames,
                     const Pins& pins) {
    if (pins.empty() && isSameCode(before, after, renames))
        return identityPairing(after);
    const auto oldGuid = [&](Name name) { return renames.current(todaysGuid(name)); };
    CodePairing pairing;
    BlockPairer blocks(before, after, oldGuid, todaysGuid);
    SitePairer sites(before, after, oldGuid, pairing);
    if (!pins.empty()) {
        const Anchors oldAnchors(before);
        const Anchors newAnchors(after);
        for (const Pins::value_type& pin : pins) {
            const std::optional<IndexPair> site = findPin(oldAnchors.sites, newAnchors.sites, pin);
            if (const std::optional<IndexPair> block = findPin(oldAnchors.blocks, newAnchors.blocks, pin))
                blocks.pair(*block, 1, Reason::Pinned);
            else if (site && before.sites[site->first].kind == after.sites[site->second].kind)
                sites.pair(*site, 1, Reason::Pinned);
            else
                pairing.unusedPins.push_back(pin.first);
        }
    }
    blocks.finish(pairing);
    sites.finish();
    return pairing;
}

} // namespace pgolens
