#include "core/compare/Changes.h"
#include "core/match/sample/FlatProfile.h"

#include <llvm/Support/FormatVariadic.h>

#include <set>

namespace pgolens {
namespace {

void markHotFunctions(ProfileDiff& diff, const Match& match, const FlatProfile& profile,
                      FunctionChange::Side FunctionChange::* side) {
    const std::uint64_t threshold = hotThreshold(*match.profile, match.kind);
    for (FunctionChange& function : diff.functions)
        if (const FlatFunction* samples = profile.find(function.guid))
            for (const FlatLine& line : samples->lines)
                markIfHot(function.*side, line.count, threshold);
}

std::vector<Target> targetsOf(llvm::ArrayRef<FlatTarget> reached) {
    std::vector<Target> targets;
    for (const FlatTarget& target : reached)
        targets.push_back({target.symbol.name, target.symbol.guid, target.entries()});
    return targets;
}

/// An inlined call has no samples of its own, and runs as often as its inlinee is entered.
std::uint64_t executionsOf(const FlatLine& line) {
    return llvm::SaturatingAdd(line.count, line.inlinedEntries);
}

std::vector<Target> targetsOf(llvm::ArrayRef<SymbolCount> counts) {
    std::vector<Target> targets;
    for (const auto& [symbol, count] : counts)
        targets.push_back({symbol.name, symbol.guid, count});
    return targets;
}

bool reaches(const FlatLine& line, const FlatTarget& target) {
    return std::ranges::find(line.targets, target.symbol, &FlatTarget::symbol) != line.targets.end();
}

/// Another callee there is a renamed function, and no other target.
bool looksDirect(const FlatLine& line) {
    return line.targets.size() == 1 && !line.targets.front().isCalled;
}

/// llvm-profgen lists the lines without samples too, so that a missing line has no code.
bool listsIdleLines(const FlatProfile& profile) {
    return llvm::any_of(profile.functions(), [](const FlatFunction& function) {
        return llvm::any_of(function.lines,
                            [](const FlatLine& line) { return line.count == 0 && line.targets.empty(); });
    });
}

/// Compares one function of two profiles, location by location.
class FunctionComparison {
public:
    FunctionComparison(ProfileDiff& diff, std::size_t function, const FlatFunction& before,
                       const FlatFunction& after)
        : diff_(diff), function_(function), before_(before), after_(after) {
        for (const FlatLine& line : before.lines)
            lines_[line.location].first = line;
        for (const FlatLine& line : after.lines)
            lines_[line.location].second = line;
        for (const LineMatch& line : (*diff.before)[diff.functions[function].before.id].lines)
            positions_[line.recorded] = line.position;
        for (const LineMatch& line : (*diff.after)[diff.functions[function].after.id].lines)
            positions_[line.recorded] = line.position;
    }

    /// Whether the same line offset is other code in the two profiles, as after an edit above it.
    bool haveLinesMoved(bool listsAllLines) const {
        std::set<Guid> calleesGone;
        std::vector<Guid> calleesNew;
        bool hasLineGone = false;
        bool hasLineNew = false;
        for (const auto& [location, line] : lines_) {
            const auto& [before, after] = line;
            hasLineGone = hasLineGone || (executionsOf(before) != 0 && !after_.lineAt(location));
            hasLineNew = hasLineNew || (executionsOf(after) != 0 && !before_.lineAt(location));
            if (before.targets.size() == 1 && !reaches(after, before.targets.front()))
                calleesGone.insert(before.targets.front().symbol.guid);
            if (after.targets.size() == 1 && !reaches(before, after.targets.front()))
                calleesNew.push_back(after.targets.front().symbol.guid);
        }
        return (listsAllLines && hasLineGone && hasLineNew) ||
               llvm::any_of(calleesNew, [&](Guid callee) { return calleesGone.contains(callee); });
    }

    void addInferredFlips() {
        std::vector<CountPair> counts;
        std::vector<SampleLocation> locations;
        for (const auto& [location, line] : lines_) {
            counts.push_back({executionsOf(line.first), executionsOf(line.second)});
            locations.push_back(location);
        }
        for (const InferredFlip& flip : inferFlips(counts)) {
            ChangePlace place = placeAt(locations[flip.moved]);
            place.label += " and " + labelOf(locations[flip.partner]);
            addFlip(diff_, flip.branch, std::move(place));
        }
    }

    void addTargetChanges() {
        // Where calls have moved, another single callee is more likely another call than another target.
        const bool haveCallsMoved = llvm::any_of(llvm::make_second_range(lines_), [](const auto& line) {
            return executionsOf(line.first) != 0 && executionsOf(line.second) != 0 &&
                   line.first.targets.empty() != line.second.targets.empty();
        });
        for (const auto& [location, line] : lines_)
            if ((!haveCallsMoved || std::min(line.first.targets.size(), line.second.targets.size()) > 1) &&
                !(looksDirect(line.first) && looksDirect(line.second)))
                addTargetChange(diff_, placeAt(location), SiteRole::IndirectCall,
                                targetsOf(line.first.targets), targetsOf(line.second.targets));
        for (const VTableSample& site : after_.vtables)
            for (const VTableSample& partner :
                 std::ranges::equal_range(before_.vtables, site.location, {}, &VTableSample::location))
                addTargetChange(diff_, placeAt(site.location), SiteRole::VTable, targetsOf(partner.vtables),
                                targetsOf(site.vtables));
    }

private:
    std::string labelOf(SampleLocation location) const {
        return llvm::formatv("{0} {1}{2}", diff_.after->profile->sample->isProbeBased ? "probe" : "offset",
                             location.offset,
                             location.discriminator == 0 ? "" : "." + std::to_string(location.discriminator));
    }

    ChangePlace placeAt(SampleLocation location) const {
        const auto known = positions_.find(location);
        const Position unplaced{.lineOffset = location.offset, .discriminator = location.discriminator};
        return {function_, known == positions_.end() ? unplaced : known->second, labelOf(location)};
    }

    ProfileDiff& diff_;
    std::size_t function_;
    const FlatFunction& before_;
    const FlatFunction& after_;
    std::map<SampleLocation, std::pair<FlatLine, FlatLine>> lines_;
    std::map<SampleLocation, Position> positions_;
};

} // namespace

void addSampleChanges(ProfileDiff& diff) {
    const FlatProfile before(*diff.before->profile->sample);
    const FlatProfile after(*diff.after->profile->sample);
    markHotFunctions(diff, *diff.before, before, &FunctionChange::before);
    markHotFunctions(diff, *diff.after, after, &FunctionChange::after);
    const bool isByLines = !diff.after->profile->sample->isProbeBased;
    const bool listsAllLines = listsIdleLines(before) && listsIdleLines(after);
    for (const auto [index, function] : llvm::enumerate(diff.functions)) {
        const FlatFunction* earlier = before.find(function.guid);
        const FlatFunction* later = after.find(function.guid);
        if (function.before.weight == 0 || function.after.weight == 0 || !earlier || !later)
            continue;
        FunctionComparison comparison(diff, index, *earlier, *later);
        if (isByLines ? comparison.haveLinesMoved(listsAllLines) : earlier->checksum != later->checksum) {
            ++diff.editedFunctions;
            continue;
        }
        if (!addExactFlips(diff, index))
            comparison.addInferredFlips();
        comparison.addTargetChanges();
    }
}

} // namespace pgolens
