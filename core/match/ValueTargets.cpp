#include "core/match/ValueTargets.h"

#include <llvm/Support/FormatVariadic.h>

#include <bit>

namespace pgolens {
namespace {

// The defaults of LLVM's -icp-* and -pgo-memop-* options.
constexpr std::size_t mostPromotions = 3;
constexpr unsigned callPercentOfRest = 30;
constexpr unsigned callPercentOfAll = 5;
constexpr unsigned sizePercentOfRest = 40;
constexpr std::uint64_t leastSizeCount = 1000;
constexpr std::uint64_t largestPromotedSize = 128;

constexpr std::uint64_t largestExactSize = 8;
constexpr std::uint64_t lastBucket = 513;

bool reaches(std::uint64_t count, unsigned percent, std::uint64_t whole) {
    return static_cast<long double>(count) * 100 >= static_cast<long double>(whole) * percent;
}

void promoteCalls(llvm::ArrayRef<Target> targets, std::uint64_t total, std::vector<TargetFate>& fates) {
    std::uint64_t rest = total;
    for (const auto [index, target] : llvm::enumerate(targets.take_front(mostPromotions))) {
        if (target.value == 0 || !reaches(target.count, callPercentOfRest, rest) ||
            !reaches(target.count, callPercentOfAll, total))
            return;
        fates[index] = TargetFate::Promoted;
        rest -= target.count;
    }
}

/// The counts are first scaled to how often the operation's block ran.
void promoteSizes(llvm::ArrayRef<Target> targets, std::uint64_t total, std::uint64_t executions,
                  std::vector<TargetFate>& fates) {
    std::uint64_t rest = executions;
    std::size_t promoted = 0;
    for (const auto [index, target] : llvm::enumerate(targets)) {
        if (sizeRangeOf(target.value).most != sizeRangeOf(target.value).least ||
            target.value > largestPromotedSize)
            continue;
        const std::uint64_t count = llvm::SaturatingMultiply(target.count, executions) / total;
        if (promoted++ == mostPromotions || count < leastSizeCount ||
            count < llvm::SaturatingMultiply<std::uint64_t>(rest, sizePercentOfRest) / 100)
            return;
        fates[index] = TargetFate::Promoted;
        rest -= count;
    }
}

} // namespace

std::optional<std::size_t> annotationLimit(ProfileKind kind, SiteRole role) {
    if (traitsOf(kind).weighsAllocations)
        return std::nullopt;
    switch (role) {
    case SiteRole::IndirectCall:
        return 3;
    case SiteRole::MemOp:
        return 4;
    case SiteRole::VTable:
        return 6;
    default:
        return std::nullopt;
    }
}

std::vector<TargetFate> fatesOf(const SiteMatch& site, ProfileKind kind, std::uint64_t hotCount) {
    const llvm::ArrayRef<Target> annotated =
        llvm::ArrayRef(site.targets)
            .take_front(annotationLimit(kind, site.role).value_or(site.targets.size()));
    std::vector<TargetFate> fates(annotated.size(), TargetFate::Annotated);
    fates.resize(site.targets.size(), TargetFate::CutOff);

    std::uint64_t total = 0;
    for (const Target& target : site.targets)
        total = llvm::SaturatingAdd(total, target.count);
    if (total == 0 || site.synthetic)
        return fates;
    if (site.role == SiteRole::IndirectCall && total >= hotCount)
        promoteCalls(annotated, total, fates);
    else if (site.role == SiteRole::MemOp)
        promoteSizes(annotated, total, site.count, fates);
    return fates;
}

SizeRange sizeRangeOf(std::uint64_t value) {
    if (value >= lastBucket)
        return {lastBucket, std::nullopt};
    if (value <= largestExactSize || std::has_single_bit(value))
        return {value, value};
    return {std::bit_floor(value) + 1, std::bit_ceil(value) - 1};
}

std::string describeSizes(std::uint64_t value) {
    const SizeRange range = sizeRangeOf(value);
    if (!range.most)
        return llvm::formatv("{0} and more", range.least);
    return range.least == range.most ? std::to_string(value)
                                     : llvm::formatv("{0}–{1}", range.least, *range.most).str();
}

} // namespace pgolens
