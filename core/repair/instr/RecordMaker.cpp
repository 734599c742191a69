#include "core/repair/instr/RecordMaker.h"

#include "core/correspond/BlockPrints.h"
#include "core/profile/CorruptCounters.h"
#include "core/support/Format.h"

namespace pgolens {
namespace {

/// Of the profile's weight, what guessed loops may add to one function.
constexpr double mostGuessedShare = 0.03;

/// For each of today's selects, the index of the trained one.
std::vector<std::optional<std::size_t>> pairSelects(const Function& before, const Function& after,
                                                    const CodePairing& pairing) {
    const auto conditions = [](const Function& function) {
        std::vector<std::uint64_t> keys;
        for (const Select& select : function.selects)
            keys.push_back(function.instructions[select.instruction].test());
        return keys;
    };
    const std::vector<std::uint64_t> oldKeys = conditions(before);
    const std::vector<std::uint64_t> newKeys = conditions(after);
    std::vector<std::optional<std::size_t>> origins(newKeys.size());
    std::vector<bool> isUsed(oldKeys.size());
    const auto pair = [&](std::size_t old, std::size_t today) {
        if (!origins[today] && !isUsed[old]) {
            origins[today] = old;
            isUsed[old] = true;
        }
    };
    for (const auto& [old, today] : pairUniqueKeys(oldKeys, newKeys))
        pair(old, today);
    for (const bool needsSameCondition : {true, false})
        for (const auto [today, select] : llvm::enumerate(after.selects)) {
            const auto inBlock = std::ranges::equal_range(
                before.selects, pairing.blocks[select.block.index()].id, {}, &Select::block);
            for (auto old = static_cast<std::size_t>(inBlock.begin() - before.selects.begin());
                 old < static_cast<std::size_t>(inBlock.end() - before.selects.begin()) && !origins[today];
                 ++old)
                if (!needsSameCondition || oldKeys[old] == newKeys[today])
                    pair(old, today);
        }
    return origins;
}

bool hasSameGraph(const Function& before, const Function& after) {

    const auto isSameWayRound = [&](const Block& left, const Block& right) {
        return !testsTheOpposite(before, left, after, right);
    };
    return hasSameEdges(before, after) && std::ranges::equal(before.blocks, after.blocks, isSameWayRound);
}

/// `values`, which were measured over `measured` executions, for `executions` of them.
ValueSite scaled(const ValueSite& values, std::optional<std::uint64_t> measured, std::uint64_t executions) {
    std::uint64_t total = 0;
    for (const ValueCount& value : values)
        total = llvm::SaturatingAdd(total, value.count);
    if (measured == executions)
        return values;
    const double factor = shareOf(executions, std::max(total, measured.value_or(0)));
    ValueSite result;
    for (const ValueCount& value : values)
        if (const std::uint64_t count = toCount(static_cast<double>(value.count) * factor))
            result.push_back({value.value, count});
    return result;
}

} // namespace

Flow RecordMaker::estimateModestly(const Function& function, FlowEvidence evidence,
                                   std::uint64_t measured) const {
    Flow flow = estimateFlow(function, evidence);
    double weight = 0;
    for (const EdgeId edge : function.counterPlan(profile_.entryFirst, profile_.loopEntries).counted)
        weight += static_cast<double>(flow.edges[edge.index()]);
    if (weight <= 2 * static_cast<double>(measured) + mostGuessedShare * static_cast<double>(totalWeight_))
        return flow;
    evidence.mostTurnsOfNewLoop = 1.25;
    return estimateFlow(function, evidence);
}

InstrRecord RecordMaker::assemble(const Function& function, const Flow& flow, const Details& details) const {
    InstrRecord record = {function.key, function.hash};
    for (const EdgeId edge : function.counterPlan(profile_.entryFirst, profile_.loopEntries).counted)
        record.counters.push_back(flow.edges[edge.index()]);
    for (const auto [select, known] : llvm::zip_equal(function.selects, details.selectShares)) {
        const auto [likely, unlikely] = select.expectedWeights;
        const double expected = likely == unlikely ? 0.5 : shareOf(likely, std::uint64_t{likely} + unlikely);
        const double share = known ? *known : memory_.recallSelect(function, select).value_or(expected);
        record.counters.push_back(toCount(share * static_cast<double>(flow.blocks[select.block.index()])));
    }
    for (const auto [index, site] : llvm::enumerate(function.sites)) {
        const std::optional<ValueKind> kind = valueKindOf(site.kind);
        if (!kind || (kind == ValueKind::VTable && profile_.vtableNames.empty()))
            continue;
        const ValueSite* values =
            details.values[index] ? details.values[index] : memory_.recallValues(function, site);
        record.valueSites[static_cast<std::size_t>(*kind)].push_back(
            values ? scaled(*values, details.valueScales[index], flow.blocks[site.block.index()])
                   : ValueSite());
    }
    return record;
}

InstrRecord RecordMaker::carry(const TrainedFunction& trained, const Function& function,
                               const CodePairing& pairing) const {
    const FlowCounts& counts = trained.counts;
    Details details(function);
    const std::vector<std::optional<std::size_t>> selects = pairSelects(trained.code, function, pairing);
    for (const auto [share, origin, select] :
         llvm::zip_equal(details.selectShares, selects, function.selects)) {
        if (!origin)
            continue;
        const Select& old = trained.code.selects[*origin];
        share = shareOf(counts.selects[*origin], counts.blocks[old.block.index()]);
        if (trained.code.instructions[old.instruction].isOppositeOf(
                function.instructions[select.instruction]))
            share = 1 - *share;
    }
    const std::vector<const ValueSite*> values = valuesBySite(trained.code, trained.record);
    for (const auto [index, origin] : llvm::enumerate(pairing.sites)) {
        if (!origin.id)
            continue;
        details.values[index] = values[origin.id.index()];
        details.valueScales[index] = counts.blocks[trained.code[origin.id].block.index()];
    }

    Flow flow = {counts.blocks, counts.edges};
    if (!pairing.isIdentity() || !hasSameGraph(trained.code, function)) {
        PartialFlow measured(trained.code);
        measured.blocks.assign(counts.blocks.begin(), counts.blocks.end());
        measured.edges.assign(counts.edges.begin(), counts.edges.end());
        measured.edges.front() = counts.entry;
        FlowEvidence evidence = carryCounts(trained.code, measured, function, pairing);
        memory_.recallBranches(function, &pairing, evidence);
        flow = estimateModestly(function, std::move(evidence), weightOfCounters(trained.record.counters));
    }
    InstrRecord record = assemble(function, flow, details);
    if (!record.counters.empty() && !trained.record.counters.empty() &&
        isHotnessMark(trained.record.counters.front()))
        record.counters.front() = trained.record.counters.front();
    return record;
}

InstrRecord RecordMaker::estimate(const Function& function, std::uint64_t entryCount) const {
    FlowEvidence evidence(function);
    evidence.known.edges.front() = entryCount;
    memory_.recallBranches(function, nullptr, evidence);
    return assemble(function, estimateModestly(function, std::move(evidence), 0), Details(function));
}

InstrRecord RecordMaker::guess(const InstrRecord& stale, const Function& function) const {
    constexpr std::uint64_t trialCalls = 1 << 20;
    const double callsPerCount =
        shareOf(trialCalls, weightOfCounters(estimate(function, trialCalls).counters));
    const std::uint64_t weight = weightOfCounters(stale.counters);
    InstrRecord record = estimate(function, std::max(toCount(callsPerCount * static_cast<double>(weight)),
                                                     std::min<std::uint64_t>(weight, 1)));
    for (const auto [sites, recorded] : llvm::zip_equal(record.valueSites, stale.valueSites))
        if (sites.size() == recorded.size())
            sites = recorded;
    return record;
}

InstrRecord RecordMaker::mend(InstrRecord record, const Function& function) const {
    const std::vector<EdgeId>& counted =
        function.counterPlan(profile_.entryFirst, profile_.loopEntries).counted;
    FlowEvidence evidence(function);
    for (const auto [edge, count] : llvm::zip(counted, record.counters))
        if (count < leastCorruptCount)
            evidence.known.edges[edge.index()] = count;
    const InstrRecord inferred = assemble(function, estimateFlow(function, evidence), Details(function));
    for (const auto [count, replacement] : llvm::zip(record.counters, inferred.counters))
        count = count < leastCorruptCount ? count : replacement;
    return record;
}

} // namespace pgolens
