#pragma once

#include "core/match/Match.h"

#include <cstdint>
#include <string>
#include <vector>

namespace pgolens {

/// Whether a target gets a direct call, or a size its own copy of the operation.
enum class Promotion : std::uint8_t {
    No,
    Yes,
    /// The compiler loses the site, and would promote the target with the repaired profile.
    AfterRepair,
    /// It is decided where pgolens does not look: at the link, or while the sample loader inlines.
    Undecided,
    /// It is past the number of targets that the loader attaches.
    CutOff,
};

struct TargetVerdict {
    Promotion promotion = Promotion::No;
    /// In words; empty for a direct call.
    std::string reason;
};

/// LLVM's rules for promoting the values of one match, with the `-mllvm` options of each site's unit.
class PromotionRules {
public:
    /// Goes through the whole profile. The match must outlive it.
    explicit PromotionRules(const Match& match);
    PromotionRules(const Match& match, CountThresholds thresholds)
        : match_(&match), thresholds_(thresholds) {}

    /// One for each of the site's targets. Samples count by their sum over the function's instances.
    std::vector<TargetVerdict> judge(const FunctionMatch& function, const SiteMatch& site) const;

private:
    const Match* match_;
    CountThresholds thresholds_;
};

} // namespace pgolens
