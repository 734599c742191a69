#include "core/report/Figures.h"

#include "core/support/Demangle.h"

namespace pgolens {
namespace {

/// The first `top` of `count` ids, where `rank` gives what to sort by. Ties keep their order.
template <typename IdType, typename Rank>
std::vector<IdType> firstBy(std::size_t count, std::optional<std::size_t> top, Rank rank) {
    std::vector<std::pair<decltype(rank(IdType())), IdType>> ranked;
    ranked.reserve(count);
    for (std::size_t index = 0; index < count; ++index)
        ranked.emplace_back(rank(IdType(index)), index);
    const auto end = ranked.begin() + std::min(count, top.value_or(count));
    std::partial_sort(ranked.begin(), end, ranked.end());
    const auto ids = llvm::make_second_range(llvm::make_range(ranked.begin(), end));
    return {ids.begin(), ids.end()};
}

} // namespace

bool isCompared(const Match& match) {
    return match.program && whyNotMatchable(*match.profile, match.kind).empty();
}

std::vector<FunctionId> worstFunctions(const Match& match, std::optional<std::size_t> top) {
    return firstBy<FunctionId>(match.functions.size(), top, [&](FunctionId id) {
        const FunctionMatch& function = match[id];
        return std::tuple(~function.weights.lost(), ~function.weights.total(),
                          function.state == State::Unprofiled, function.name);
    });
}

std::vector<AllocationId> worstAllocations(const Match& match, std::optional<std::size_t> top) {
    return firstBy<AllocationId>(match.allocations.size(), top, [&](AllocationId id) {
        return std::pair(match[id].state == State::Matched, ~match[id].info[MemField::TotalSize]);
    });
}

Figures figuresOf(const Match& match) {
    Figures figures;
    for (const std::shared_ptr<const FunctionMatch>& function : match.functions) {
        ++figures.functions[function->state];
        if (function->state == State::Unprofiled)
            continue;
        figures.profiled.add(function->weights.total());
        if (function->absence == Absence::NotGiven && function->state == State::Orphan)
            figures.notGiven.add(function->weights.total());
        if (!isSampleKind(match.kind) || function->mismatch == Mismatch::NoFunction)
            continue;
        if (function->mismatch == Mismatch::Hash)
            figures.wrongChecksums.add(function->weights.total());
        for (const SiteMatch& site : function->sites) {
            if (site.state == State::Unprofiled || site.role == SiteRole::VTable)
                continue;
            figures.callSites.add(site.count);
            if (site.state != State::Matched)
                figures.lostCallSites.add(site.count);
        }
    }
    return figures;
}

llvm::StringRef symbolOf(Name name) {
    const KeyParts parts = splitKey(name.text());
    return name.text().take_back(parts.symbol.size() + parts.suffix.size());
}

llvm::StringRef roleName(SiteRole role) {
    constexpr std::array<llvm::StringRef, 5> names = {"call", "indirect-call", "memop", "vtable",
                                                      "allocation"};
    return names[static_cast<std::size_t>(role)];
}

llvm::StringRef hintName(AllocationHint hint) {
    constexpr std::array<llvm::StringRef, 5> names = {"none", "notcold", "cold", "hot", "ambiguous"};
    return names[static_cast<std::size_t>(hint)];
}

} // namespace pgolens
