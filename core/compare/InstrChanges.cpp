#include "core/compare/Changes.h"
#include "core/match/CodeFacts.h"

#include <llvm/Support/FormatVariadic.h>

namespace pgolens {
namespace {

struct SiteWords {
    SiteKind kind;
    llvm::StringLiteral label;
};

/// By `ValueKind`.
constexpr std::array<SiteWords, valueKindCount> siteWords = {{{SiteKind::IndirectCall, "indirect call"},
                                                              {SiteKind::MemOp, "memory operation"},
                                                              {SiteKind::VTable, "vtable load"}}};

void markHotFunctions(ProfileDiff& diff, const Match& match, FunctionChange::Side FunctionChange::* side) {
    const InstrRecords& records = recordsOf(*match.profile, match.kind);
    const std::uint64_t threshold = hotThreshold(*match.profile, match.kind);
    for (const std::shared_ptr<const FunctionMatch>& function : match.functions)
        if (function->record && function->weights.total() >= std::max<std::uint64_t>(threshold, 1))
            markIfHot(diff.functions[diff.byGuid.at(function->guid)].*side,
                      std::ranges::max(records.record(*function->record).counters), threshold);
}

std::vector<Target> targetsOf(const ValueSite& site) {
    std::vector<Target> targets;
    for (const ValueCount& value : site)
        targets.push_back({{}, value.value, value.count});
    return targets;
}

/// The positions of a function's value sites of one kind; none unless the code fits the record.
std::vector<Position> positionsOf(FunctionRef code, const InstrRecord& record, SiteKind kind) {
    std::vector<Position> positions;
    if (code && code->hash == record.hash)
        for (const Site& site : code->sites)
            if (site.kind == kind)
                positions.push_back(positionOf(*code, site.location));
    return positions;
}

void addTargetChanges(ProfileDiff& diff, std::size_t function, const InstrRecord& before,
                      const InstrRecord& after) {
    const FunctionRef code = (*diff.after)[diff.functions[function].after.id].code;
    for (const auto [kind, words] : llvm::enumerate(siteWords)) {
        const std::vector<Position> positions = positionsOf(code, after, words.kind);
        for (const auto [index, earlier, later] :
             llvm::enumerate(before.valueSites[kind], after.valueSites[kind]))
            addTargetChange(diff,
                            {function, index < positions.size() ? positions[index] : Position(),
                             llvm::formatv("{0} {1}", words.label, index)},
                            roleOf(words.kind), targetsOf(earlier), targetsOf(later));
    }
}

void addInferredFlips(ProfileDiff& diff, std::size_t function, const InstrRecord& before,
                      const InstrRecord& after) {
    std::vector<CountPair> counts;
    for (const auto [earlier, later] : llvm::zip(before.counters, after.counters))
        counts.push_back({earlier, later});
    for (const InferredFlip& flip : inferFlips(counts))
        addFlip(diff, flip.branch,
                {function, {}, llvm::formatv("counters {0} and {1}", flip.moved, flip.partner)});
}

/// Counters and sites can be compared by their numbers only under the same hash.
void addRecordChanges(ProfileDiff& diff, std::size_t function, bool needsFlips) {
    const std::optional<std::size_t> index = (*diff.after)[diff.functions[function].after.id].record;
    if (!index)
        return;
    const InstrRecord after = recordsOf(*diff.after->profile, diff.after->kind).record(*index);
    const InstrRecords& earlier = recordsOf(*diff.before->profile, diff.before->kind);
    const std::optional<std::size_t> partner = findRecord(earlier, after.key.text(), after.hash);
    const InstrRecord before = partner ? earlier.record(*partner) : InstrRecord();
    if (!haveSameShape(before, after)) {
        ++diff.editedFunctions;
        return;
    }
    if (needsFlips)
        addInferredFlips(diff, function, before, after);
    addTargetChanges(diff, function, before, after);
}

/// Only a few targets need a name, so names are looked for afterwards.
void nameTargets(ProfileDiff& diff) {
    std::unordered_map<Guid, Name> names;
    for (const ChangedTarget& change : diff.changedTargets)
        if (change.role != SiteRole::MemOp)
            names.insert({{change.before.top.value, {}}, {change.after.top.value, {}}});
    const auto offer = [&names](Guid guid, Name name) {
        if (const auto wanted = names.find(guid); wanted != names.end() && wanted->second.empty())
            wanted->second = name;
    };
    for (const Match* match : {diff.before.get(), diff.after.get()}) {
        for (const std::shared_ptr<const FunctionMatch>& function : match->functions)
            offer(function->guid, function->name);
        for (const Name vtable : match->profile->instr->vtableNames)
            offer(vtable.guid(), vtable);
    }
    for (ChangedTarget& change : diff.changedTargets)
        for (Target* target : {&change.before.top, &change.after.top})
            if (change.role != SiteRole::MemOp) {
                target->name = names[target->value];
                if (target->name.empty() && diff.after->program)
                    target->name = diff.after->program->nameOf(target->value);
            }
}

} // namespace

void addInstrChanges(ProfileDiff& diff) {
    markHotFunctions(diff, *diff.before, &FunctionChange::before);
    markHotFunctions(diff, *diff.after, &FunctionChange::after);
    for (const auto [index, function] : llvm::enumerate(diff.functions))
        if (function.before.weight != 0 && function.after.weight != 0)
            addRecordChanges(diff, index, /*needsFlips=*/!addExactFlips(diff, index));
    nameTargets(diff);
}

} // namespace pgolens
