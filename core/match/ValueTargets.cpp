#include "core/match/ValueTargets.h"

#include <llvm/Support/FormatVariadic.h>

#include <bit>

namespace pgolens {
namespace {

constexpr std::uint64_t largestExactSize = 8;
constexpr std::uint64_t lastBucket = 513;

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
