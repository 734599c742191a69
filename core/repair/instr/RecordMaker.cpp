#include "core/repair/instr/RecordMaker.h"

#include "core/correspond/Confidence.h"
#include "core/profile/CorruptCounters.h"
#include "core/repair/instr/RecordValues.h"
#include "core/support/Format.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace pgolens {
namespace {

/// Enough calls for rounding not to matter, when only the weight of one call is asked for.
constexpr std::uint64_t trialCalls = 1 << 20;

/// `values`, which were measured over `measured` executions, for `executions` of them.
ValueSite scaled(const ValueSite& values, std::uint64_t measured, std::uint64_t executions) {
    if (measured == executions)
        return values;
    std::uint64_t total = 0;
    for (const ValueCount& value : values)
        total = llvm::SaturatingAdd(total, value.count);
    const double factor = shareOf(executions, std::max(total, measured));
    ValueSite result;
    for (const ValueCount& value : values)
        if (const std::uint64_t count = toCount(static_cast<double>(value.count) * factor))
            result.push_back({value.value, count});
    return result;
}

/// Whether the trained counts hold as they are: the graph is the same, and so is every decision that was
/// made.
bool keepsItsCounts(const TrainedFunction& trained, const FlowCounts& counts, const Function& function) {
    if (!trained.pairing.isIdentity(trained.code, function))
        return false;
    return llvm::all_of(llvm::zip_equal(function.blocks, trained.pairing.branches, counts.blocks),
                        [](const auto& each) {
                            const auto& [block, branch, count] = each;
                            return !decides(block) || branch.id || count == 0;
                        });
}

std::optional<double> trueShareOf(const Function& function, const FlowCounts& counts, std::size_t select) {
    const std::uint64_t all = counts.blocks[function.selects[select].block.index()];
    return all == 0 ? std::nullopt : std::optional(shareOf(counts.selects[select], all));
}

} // namespace

std::uint64_t MadeRecord::estimatedWeight() const {
    const std::uint64_t weight = weightOfCounters(record.counters);
    const double share = flow.estimatedShare();
    // However small a guess is, it does not round to none.
    return share == 0
               ? 0
               : std::min(weight, std::max<std::uint64_t>(toCount(share * static_cast<double>(weight)), 1));
}

MadeRecord RecordMaker::make(FunctionRef function, const TrainedFunction* trained,
                             std::optional<Entries> entries) const {
    const FlowCounts counts =
        trained ? spreadCounters(trained->code, profile_, trained->record.counters) : FlowCounts();
    MadeRecord made = {{function->key, function->hash}};
    if (trained && !entries && keepsItsCounts(*trained, counts, *function))
        made.flow.counts = {counts.blocks, counts.edges};
    else
        made.flow = estimateFlow(*function, gatherEvidence(function, trained, counts, entries));

    const Flow& flow = made.flow.counts;
    made.record.counters = gatherCounters(
        *function, profile_,
        {flow.blocks, flow.edges, countSelects(*function, trained, counts, flow), flow.edges.front()});
    addValues(*function, trained, counts, made);
    if (trained && !made.record.counters.empty() && !trained->record.counters.empty() &&
        isHotnessMark(trained->record.counters.front()))
        made.record.counters.front() = trained->record.counters.front();
    return made;
}

FlowEvidence RecordMaker::gatherEvidence(FunctionRef function, const TrainedFunction* trained,
                                         const FlowCounts& counts, std::optional<Entries> entries) const {
    FlowEvidence evidence(*function);
    // A function that never ran, and now does, learns nothing from its zeros.
    if (trained && (counts.entry > 0 || !entries)) {
        PartialFlow measured(trained->code);
        measured.blocks.assign(counts.blocks.begin(), counts.blocks.end());
        measured.edges.assign(counts.edges.begin(), counts.edges.end());
        evidence.known.edges.front() =
            std::max<std::uint64_t>(counts.edges.front(), counts.entry > 0 ? 1 : 0);
        carryCounts(trained->code, measured, *function, trained->pairing, evidence);
    }
    observations_.recallFlow(*function, evidence);
    addCallees(function, evidence);
    if (const TopUp::Run* run = topUp_ ? topUp_->find(*function) : nullptr)
        topUpShares(*function, run->counts.edges, evidence);
    if (entries) {
        // Code that has moved here ran as often as it did, however often its new function is entered.
        if (!evidence.known.edges.front())
            evidence.known.edges.front() = entries->count;
        evidence.entries = entries->count;
        evidence.areEntriesEstimated = entries->isEstimated;
    }
    return evidence;
}

/// A call runs as often as the trained code that has moved into its callee did.
void RecordMaker::addCallees(FunctionRef function, FlowEvidence& evidence) const {
    for (const Site& site : function->sites) {
        std::optional<std::uint64_t>& count = evidence.known.blocks[site.block.index()];
        const FunctionRef callee = count ? FunctionRef() : calls_.calleeOf(function, site);
        if (!callee)
            continue;
        BlockEvidence& block = evidence.blocks[site.block.index()];
        if (const std::uint64_t inherited = calls_.inheritedByEachCall(callee.summary())) {
            count = inherited;
            block.firmness = Firmness::Borrowed;
        } else if (const std::optional<std::uint64_t> trained = calls_.trainedEntriesOf(callee.summary())) {
            block.lowerLimit(*trained);
        }
    }
}

std::vector<std::uint64_t> RecordMaker::countSelects(const Function& function, const TrainedFunction* trained,
                                                     const FlowCounts& counts, const Flow& flow) const {
    const TopUp::Run* run = topUp_ ? topUp_->find(function) : nullptr;
    std::optional<std::vector<std::optional<double>>> recalled;
    std::vector<std::uint64_t> selects;
    for (const auto [index, select] : llvm::enumerate(function.selects)) {
        const Origin<SelectId> origin = trained ? trained->pairing.selects[index] : Origin<SelectId>();
        std::optional<double> paired =
            origin.id ? trueShareOf(trained->code, counts, origin.id.index()) : std::nullopt;
        if (paired) {
            const BranchChoice old = choiceOf(trained->code, trained->code.selects[origin.id.index()]);
            if (pairOutcomes(old, choiceOf(function, select)).front() != 0)
                paired = 1 - *paired;
        }
        const std::uint64_t executions = flow.blocks[select.block.index()];
        std::optional<double> share = origin.confidence > confidence::orderAlone ? paired : std::nullopt;
        if (!share && executions > 0) {
            if (!recalled)
                recalled = observations_.recallSelects(function);
            share = (*recalled)[index];
        }
        if (!share && run)
            share = trueShareOf(function, run->counts, index);
        const auto [likely, unlikely] = select.expectedWeights;
        const double expected = likely == unlikely ? 0.5 : shareOf(likely, std::uint64_t{likely} + unlikely);
        selects.push_back(
            toCount(share.value_or(paired.value_or(expected)) * static_cast<double>(executions)));
    }
    return selects;
}

void RecordMaker::addValues(const Function& function, const TrainedFunction* trained,
                            const FlowCounts& counts, MadeRecord& made) const {
    if (llvm::none_of(function.sites, [](const Site& site) { return valueKindOf(site.kind).has_value(); }))
        return;
    const std::vector<const ValueSite*> own =
        trained ? valuesBySite(trained->code, trained->record) : std::vector<const ValueSite*>();
    const std::vector<const ObservedValues*> recalled = observations_.recallValues(function);
    const TopUp::Run* run = topUp_ ? topUp_->find(function) : nullptr;
    const std::vector<const ValueSite*> fresh =
        run ? valuesBySite(function, run->record) : std::vector<const ValueSite*>();

    for (const auto [index, site] : llvm::enumerate(function.sites)) {
        const std::optional<ValueKind> kind = valueKindOf(site.kind);
        if (!kind || !hasValueSites(function, profile_, *kind))
            continue;
        const std::uint64_t executions = made.flow.counts.blocks[site.block.index()];
        const SiteId origin = trained ? trained->pairing.sites[index].id : SiteId();
        ValueSite values;
        if (origin && own[origin.index()])
            values =
                scaled(*own[origin.index()], counts.blocks[trained->code[origin].block.index()], executions);
        if (values.empty() && recalled[index])
            values = scaled(recalled[index]->values, recalled[index]->executions, executions);
        if (values.empty() && run && fresh[index])
            values = scaled(*fresh[index], run->counts.blocks[site.block.index()], executions);
        made.record.valueSites[static_cast<std::size_t>(*kind)].push_back(std::move(values));
    }
}

MadeRecord RecordMaker::guess(const InstrRecord& stale, FunctionRef function) const {
    const double callsPerCount =
        shareOf(trialCalls, weightOfCounters(make(function, nullptr, Entries{trialCalls}).record.counters));
    const std::uint64_t weight = weightOfCounters(stale.counters);
    const std::uint64_t calls =
        std::max(toCount(callsPerCount * static_cast<double>(weight)), std::min<std::uint64_t>(weight, 1));
    const bool isToppedUp = topUp_ && topUp_->find(*function);
    MadeRecord made = make(function, nullptr, Entries{calls, !isToppedUp});
    for (const auto [sites, recorded] : llvm::zip_equal(made.record.valueSites, stale.valueSites))
        if (sites.size() == recorded.size() && !isToppedUp)
            sites = recorded;
    return made;
}

std::optional<MadeRecord> RecordMaker::mend(const InstrRecord& record, FunctionRef function) const {
    // A count that is the same under two stand-ins for the corrupt counters does not depend on them.
    const auto spreadWith = [&](std::uint64_t standIn) {
        std::vector<std::uint64_t> counters = record.counters;
        for (const auto [index, count] : llvm::enumerate(counters))
            count = count < leastCorruptCount ? count : standIn + standIn / (index + 2);
        return spreadCounters(*function, profile_, counters);
    };
    const FlowCounts one = spreadWith(leastCorruptCount / 16);
    const FlowCounts other = spreadWith(leastCorruptCount / 8);
    const FlowCounts least = spreadWith(0);
    FlowEvidence evidence(*function);
    for (const auto [index, known] : llvm::enumerate(evidence.known.edges))
        if (one.edges[index] == other.edges[index] && one.edges[index] == least.edges[index])
            known = one.edges[index];
    for (const auto [index, known] : llvm::enumerate(evidence.known.blocks))
        if (one.blocks[index] == other.blocks[index] && one.blocks[index] == least.blocks[index])
            known = one.blocks[index];
    for (const auto [index, block] : llvm::enumerate(function->blocks))
        if (const auto counts = llvm::to_vector(
                llvm::ArrayRef(evidence.known.edges).slice(block.edges.begin, block.edges.size()));
            !llvm::is_contained(counts, std::nullopt))
            evidence.setOutcomes(*function, BlockId(index), counts, Basis::SameSource, Firmness::Measured);
    evidence.areEntriesEstimated = !evidence.known.edges.front();

    MadeRecord made = {record, estimateFlow(*function, evidence)};
    const Flow& flow = made.flow.counts;
    const std::vector<std::uint64_t> inferred = gatherCounters(
        *function, profile_,
        {flow.blocks, flow.edges, countSelects(*function, nullptr, {}, flow), flow.edges.front()});
    for (const auto [count, replacement] : llvm::zip(made.record.counters, inferred))
        count = count < leastCorruptCount ? count : replacement;
    // All zeros would mean cold, which is not known.
    return weightOfCounters(made.record.counters) > 0 ? std::optional(std::move(made)) : std::nullopt;
}

} // namespace pgolens
