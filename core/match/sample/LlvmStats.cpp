#include "core/match/sample/LlvmStats.h"

#include "core/match/sample/SampleCode.h"

namespace pgolens {
namespace {

/// Sums wrap, as LLVM's do.
class StatsCounter {
public:
    StatsCounter(const Unit& unit, const Salvage& salvage, const SampleProfile& profile)
        : salvage_(salvage), profile_(profile) {
        for (const FunctionSummary& function : unit.functions.summaries())
            if (const Name oldName = salvage.renames.lookup(calleeNameOf(function.name, profile));
                !oldName.empty()) {
                oldNames_.insert(oldName.guid());
                renamedFunctions_ += function.linkage == Linkage::AvailableExternally ? 0 : 1;
            }
    }

    void count(const SampleRecord& record) {
        ++functions_;
        samples_ += record.total;
        if (!oldNames_.empty())
            countRenamed(record);
        if (profile_.isProbeBased && countWrongChecksums(record))
            ++staleFunctions_;
        if (const auto anchors = salvage_.anchors.find(record.function.guid);
            anchors != salvage_.anchors.end())
            for (const auto& [location, state] : anchors->second)
                ++sites_[state];
        countSiteSamples(record);
    }

    LlvmStats stats() {
        LlvmStats stats;
        if (profile_.isProbeBased)
            stats = {{"NumStaleProfileFunc", staleFunctions_},
                     {"TotalProfiledFunc", functions_},
                     {"MismatchedFunctionSamples", staleSamples_},
                     {"TotalFunctionSamples", samples_}};
        if (salvage_.findsRenames)
            stats.insert(stats.end(), {{"NumCallGraphRecoveredProfiledFunc", renamedFunctions_},
                                       {"NumCallGraphRecoveredFuncSamples", renamedSamples_}});
        using enum AnchorState;
        stats.insert(stats.end(),
                     {{"NumMismatchedCallsites", sites_[Mismatched]},
                      {"NumRecoveredCallsites", sites_[Recovered]},
                      {"TotalProfiledCallsites", sites_[Matched] + sites_[Recovered] + sites_[Mismatched]},
                      {"MismatchedCallsiteSamples", siteSamples_[Mismatched]},
                      {"RecoveredCallsiteSamples", siteSamples_[Recovered]}});
        return stats;
    }

private:
    void countRenamed(const SampleRecord& record) {
        if (oldNames_.contains(record.function.guid))
            renamedSamples_ += record.total;
        else
            for (const SampleRecord& inlinee : record.inlinees)
                countRenamed(inlinee);
    }

    /// Returns whether the record's own checksum is wrong.
    bool countWrongChecksums(const SampleRecord& record) {
        const auto checksum = salvage_.checksums.find(record.function.guid);
        if (checksum == salvage_.checksums.end())
            return false;
        if (checksum->second != record.checksum) {
            staleSamples_ += record.total;
            return true;
        }
        for (const SampleRecord& inlinee : record.inlinees)
            countWrongChecksums(inlinee);
        return false;
    }

    void countSiteSamples(const SampleRecord& record) {
        const auto anchors = salvage_.anchors.find(record.function.guid);
        if (anchors == salvage_.anchors.end())
            return;
        const auto stateAt = [&](SampleLocation location) {
            const auto found = anchors->second.find(loadedLocation(location, profile_));
            return found == anchors->second.end() ? AnchorState::Matched : found->second;
        };
        for (const BodySample& sample : record.body)
            siteSamples_[stateAt(sample.location)] += sample.count;
        for (const SampleRecord& inlinee : record.inlinees) {
            const AnchorState state = stateAt(inlinee.callSite);
            siteSamples_[state] += inlinee.total;
            if (state != AnchorState::Mismatched)
                countSiteSamples(inlinee);
        }
    }

    const Salvage& salvage_;
    const SampleProfile& profile_;
    std::unordered_set<Guid> oldNames_;
    std::uint64_t functions_ = 0;
    std::uint64_t samples_ = 0;
    std::uint64_t staleFunctions_ = 0;
    std::uint64_t staleSamples_ = 0;
    std::uint64_t renamedFunctions_ = 0;
    std::uint64_t renamedSamples_ = 0;
    std::map<AnchorState, std::uint64_t> sites_;
    std::map<AnchorState, std::uint64_t> siteSamples_;
};

} // namespace

LlvmStats llvmStatsOf(const Unit& unit, const Salvage& salvage, const SampleIndex& index) {
    const SampleProfile& profile = index.profile();
    // The loader refuses a probe-based profile for a unit without probes, and stores nothing.
    if (profile.isProbeBased && unit.probeDescriptors.empty())
        return {};
    StatsCounter counter(unit, salvage, profile);
    for (const FunctionSummary& function : unit.functions.summaries()) {
        if (!function.takesProfile || function.linkage == Linkage::AvailableExternally)
            continue;
        const Name name = sampleNameOf(function, profile);
        // LLVM files a rename under the whole symbol, and looks for it under the canonical name.
        const Name oldName =
            name == function.name ? salvage.renames.lookup(calleeNameOf(name, profile)) : Name();
        if (const SampleRecord* record =
                index.outOfLine(oldName.empty() ? index.recordedAs(name) : oldName.guid()))
            counter.count(*record);
    }
    return counter.stats();
}

void addStats(LlvmStats& sum, const LlvmStats& stats) {
    for (const auto& [name, value] : stats) {
        const auto found = std::ranges::find(sum, name, &LlvmStats::value_type::first);
        if (found == sum.end())
            sum.emplace_back(name, value);
        else
            found->second += value;
    }
}

} // namespace pgolens
