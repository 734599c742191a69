#pragma once

#include "core/impact/Impact.h"

namespace pgolens {

/// What the compiler's records do not say about a build's profile.
class CountScale {
public:
    explicit CountScale(const Match& match);

    bool isHot(std::uint64_t count) const { return count > 0 && count >= hotThreshold_; }
    /// The samples of a call, over all its copies. None for other kinds, whose counts are in the records.
    std::optional<std::uint64_t> samplesAt(const Position& call) const;

private:
    std::uint64_t hotThreshold_;
    std::map<std::tuple<std::uint32_t, std::uint32_t, Name>, std::uint64_t> calls_;
};

/// The functions of one unit whose decisions, section or size differ between two builds, by name. Their
/// `function`, `position` and `weight` are not filled in.
std::vector<FunctionImpact> compareBuilds(const Unit& unit, const BeforeAndAfter<CompiledUnit>& builds,
                                          const BeforeAndAfter<CountScale>& scales);

/// Makes one list of the differences of all units, hottest first. A function that several units define is
/// listed once, with the code of the first of them that has any, and the decisions of all.
std::vector<FunctionImpact> rankFunctions(std::vector<FunctionImpact> functions, const Match& given,
                                          const Match& after);

} // namespace pgolens
