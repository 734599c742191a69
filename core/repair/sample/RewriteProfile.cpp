#include "core/repair/sample/RewriteProfile.h"

#include "core/program/UniqueNames.h"
#include "core/repair/sample/Tidy.h"

#include <llvm/ADT/STLExtras.h>

#include <unordered_map>
#include <utility>

namespace pgolens {
namespace {

/// In a profile with whole contexts, each instance is a record of its own.
void unnest(std::vector<SampleRecord>& records) {
    for (std::size_t index = 0; index < records.size(); ++index)
        for (SampleRecord& inlinee : std::exchange(records[index].inlinees, {})) {
            SampleRecord& caller = records[index];
            inlinee.head = entriesOf(inlinee);
            inlinee.callers = caller.callers;
            inlinee.callers.push_back({caller.function, inlinee.callSite});
            caller.body.push_back(
                {std::exchange(inlinee.callSite, {}), inlinee.head, {{inlinee.function, inlinee.head}}});
            tidy(caller);
            records.push_back(std::move(inlinee));
        }
}

void rename(SampleRecord& record, const std::unordered_map<Guid, Symbol>& names) {
    const auto update = [&](Symbol& symbol) {
        if (const auto found = names.find(symbol.guid); found != names.end())
            symbol = found->second;
    };
    update(record.function);
    for (ContextFrame& frame : record.callers)
        update(frame.function);
    for (BodySample& sample : record.body)
        for (SymbolCount& target : sample.targets)
            update(target.symbol);
    for (SampleRecord& inlinee : record.inlinees)
        rename(inlinee, names);
    tidy(record);
}

} // namespace

std::optional<RewrittenRecords> rewriteRecords(const SampleMoves& moves, const SamplePlan& plan,
                                               const SampleTopUp* topUp,
                                               llvm::ArrayRef<const SampleRecord*> old, const Job& job) {
    const TreeRewriter rewriter(moves, plan, topUp);
    std::vector<RewrittenRecords> parts(old.size());
    job.forEach(old.size(), [&](std::size_t index) { parts[index] = rewriter.rewrite(*old[index]); });
    RewrittenRecords result;
    result.records.reserve(old.size());
    for (RewrittenRecords& part : std::exchange(parts, {}))
        result.append(std::move(part));

    const Correspondence& correspondence = moves.correspondence();
    for (const SourceFunction& function : correspondence.after().all())
        if (function.definition() && correspondence.renames().isNew(function.guid) &&
            !result.created.contains(function.guid))
            result.append(rewriter.create(function));

    if (llvm::equal(result.records, llvm::make_pointee_range(old)))
        return std::nullopt;
    if (moves.profile().isContextSensitive)
        unnest(result.records);
    tidy(result.records);
    return result;
}

void giveUniqueNames(std::vector<SampleRecord>& records, const SampleMoves& moves, const SamplePlan& plan) {
    std::unordered_map<Guid, Symbol> names;
    for (const FlatFunction& function : moves.flat().functions()) {
        const SampleStep& step = plan.at(function.symbol.guid);
        const FunctionRef code = step.action == Action::Move ? step.after->definition() : FunctionRef();
        if (code && code->linkage == Linkage::Local && !code.unit->pendingSuffix.empty() &&
            !hasUniqueSuffix(code->name.text()))
            names.emplace(
                moves.symbolFor(*step.after).guid,
                Symbol::of(uniqueNameLike(function.symbol.name, step.after->name, code.unit->pendingSuffix)));
    }
    if (names.empty() || moves.profile().hasMd5Names)
        return;
    for (SampleRecord& record : records)
        rename(record, names);
    tidy(records);
}

} // namespace pgolens
