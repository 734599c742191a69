#include "core/repair/instr/RepairedRecords.h"

#include "core/match/instr/RecordMatcher.h"
#include "core/profile/CorruptCounters.h"
#include "core/program/StoredOrder.h"
#include "core/repair/instr/EntryBalance.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace pgolens {
namespace {

/// The compiler finds a record by these.
using Identity = std::pair<Name, std::uint64_t>;

Identity identityOf(FunctionRef function) {
    return {function.summary().key, function.summary().hash};
}

} // namespace

/// Moves the records that have a place, then follows the calls that this changes down the call graph.
class RepairedRecords::Maker {
public:
    Maker(RepairedRecords& result, const RecordMoves& moves, const TopUp* topUp)
        : result_(result), moves_(moves), match_(moves.match()), program_(*match_.program), topUp_(topUp),
          maker_(moves.makerWith(topUp)) {}

    void applySteps(llvm::ArrayRef<RecordStep> steps, const Job& job) {
        job.forEach(steps.size(), [&](std::size_t index) {
            if (steps[index].action == Action::Move)
                moves_.resultOf(*steps[index].move, topUp_);
        });
        for (const RecordStep& step : steps) {
            if (step.action == Action::Drop)
                result_.replacements_[step.loss->id] = {};
            if (step.action == Action::HoldBack && step.move &&
                (step.verdict != Verdict::Open || step.move->after->key == match_[step.loss->id].name))
                heldBack_.insert(identityOf(step.move->after));
            if (step.action != Action::Move)
                continue;
            result_.replacements_[step.loss->id] = {step.move->after, &moves_.resultOf(*step.move, topUp_)};
            stepsByTarget_[identityOf(step.move->after)].push_back(&step);
            newKeys_.try_emplace(match_[step.loss->id].name, step.move->after->key);
            if (step.loss->before && step.loss->before.summary().linkage == Linkage::Shared &&
                !step.loss->isAccountedFor && match_[step.loss->id].mismatch != Mismatch::None)
                result_.kept_.insert(step.loss->id);
        }
    }

    /// A corrupt counter that cannot be worked out takes its record along: left in, it makes all else cold.
    void mendCorruptRecords() {
        for (const auto [index, function] : llvm::enumerate(match_.functions)) {
            const FunctionId id(index);
            if (function->weights.total() < leastCorruptCount || result_.replacements_.contains(id) ||
                !hasCorruptCounter(moves_.recordOf(id).counters))
                continue;
            std::optional<MadeRecord> mended = givesCounts(moves_.recordOf(id), *function, moves_.profile())
                                                   ? maker_.mend(moves_.recordOf(id), function->code)
                                                   : std::nullopt;
            result_.replacements_[id] = mended ? keep(function->code, std::move(*mended)) : Written();
        }
    }

    void followCalls(llvm::ArrayRef<RecordStep> steps, const Job& job) {
        removeTrainedCalls(steps, job);
        std::vector<FunctionRef> changed = moves_.losses().unprofiled;
        for (const RecordStep& step : steps)
            if (step.action == Action::Move)
                changed.push_back(step.move->after);
        if (changed.empty())
            return;
        for (const FunctionRef& function : moves_.losses().unprofiled)
            unprofiled_.insert(identityOf(function));
        for (const auto [index, function] : llvm::enumerate(match_.functions))
            if (function->record && function->state == State::Matched)
                fitting_.try_emplace(identityOf(function->code), index);

        for (const FunctionRef& function : callersFirst(program_, changed)) {
            const Identity identity = identityOf(function);
            if (stepsByTarget_.contains(identity))
                visitMoved(function, stepsByTarget_[identity]);
            else if (heldBack_.contains(identity))
                continue;
            else if (unprofiled_.contains(identity))
                visitNew(function);
            else if (const FunctionId id = fitting_.lookup(identity))
                visitFitting(id);
        }
    }

private:
    Written keep(FunctionRef code, MadeRecord made) {
        return {code, &result_.storage_.emplace_back(std::move(made))};
    }

    /// Each callee's key of today, with a count.
    using Calls = std::vector<std::pair<Name, std::uint64_t>>;

    void removeTrainedCalls(llvm::ArrayRef<RecordStep> steps, const Job& job) {
        std::vector<Calls> byStep(steps.size());
        const auto codeOf = [&](std::size_t index) { return steps[index].loss->before.definition; };
        forEachAsStored(job, steps.size(), codeOf, [&](std::size_t index) {
            if (const RecordStep& step = steps[index];
                step.loss->before && (step.action == Action::Move || step.action == Action::Drop))
                byStep[index] = trainedCallsOf(*step.loss);
        });
        for (const Calls& calls : byStep)
            for (const auto& [callee, count] : calls)
                balance_.removeCalls(callee, count);
    }

    Calls trainedCallsOf(const Loss& loss) const {
        const InstrRecord record = moves_.recordOf(loss.id);
        Calls calls;
        if (hasCorruptCounter(record.counters) || weightOfCounters(record.counters) == 0)
            return calls;
        const std::shared_ptr<const Function> trained = loss.before.definition->borrow();
        const FlowCounts counts = spreadCounters(*trained, moves_.profile(), record.counters);
        for (const Site& site : trained->sites) {
            const FunctionRef callee = calleeOf(*moves_.baseline(), loss.before, site);
            if (callee && callee.summary().key != trained->key)
                calls.emplace_back(newKeys_.lookup_or(callee.summary().key, callee.summary().key),
                                   counts.blocks[site.block.index()]);
        }
        return calls;
    }

    std::optional<Entries> raisedEntries(const Function& function,
                                         llvm::ArrayRef<std::uint64_t> blockCounts) const {
        const std::optional<std::uint64_t> trained = moves_.calls().trainedEntriesOf(function);
        return trained ? balance_.raisedEntries(function, *trained, blockCounts) : std::nullopt;
    }

    void visitMoved(FunctionRef function, llvm::ArrayRef<const RecordStep*> steps) {
        const Flow& counts = result_.replacements_[steps.front()->loss->id].made->flow.counts;
        if (const std::optional<Entries> entries = raisedEntries(*function, counts.blocks))
            result_.replacements_[steps.front()->loss->id] =
                keep(function, moves_.rescale(*steps.front()->move, topUp_, *entries));
        for (const RecordStep* step : steps)
            balance_.addCalls(program_, step->move->after, result_.replacements_[step->loss->id].made->flow);
    }

    void visitFitting(FunctionId id) {
        const FunctionMatch& function = match_[id];
        if (!balance_.hasMoreCalls(function.code.summary()) || result_.replacements_.contains(id))
            return;
        const InstrRecord record = moves_.recordOf(id);
        if (!givesCounts(record, function, moves_.profile()))
            return;
        const std::vector<std::uint64_t> blockCounts =
            spreadCounters(*function.code, moves_.profile(), record.counters).blocks;
        const std::optional<Entries> entries = raisedEntries(*function.code, blockCounts);
        if (!entries)
            return;
        const CodePairing identity = identityPairing(*function.code);
        const TrainedFunction trained = {*function.code, record, identity};
        const Written written = keep(function.code, maker_.make(function.code, &trained, entries));
        result_.replacements_[id] = written;
        balance_.addCalls(program_, function.code, {{blockCounts}}, -1);
        balance_.addCalls(program_, function.code, written.made->flow);
    }

    void visitNew(FunctionRef function) {
        std::optional<Entries> entries = entriesOfNew(*function);
        if (!entries)
            return;
        result_.additions_.push_back(keep(function, maker_.make(function, nullptr, entries)));
        if (!moves_.calls().isTrained(*function))
            balance_.addCalls(program_, function, result_.additions_.back().made->flow);
    }

    /// None where too little is known to write a record.
    std::optional<Entries> entriesOfNew(const Function& function) const {
        const Program* baseline = moves_.baseline();
        // It was in the trained code as it is, but in no program that ran.
        const bool wasNotTrained =
            baseline && !moves_.correspondence().renames().isMisleading(sourceName(function.name).guid()) &&
            llvm::any_of(baseline->withKey(function.key),
                         [&](const FunctionRef& old) { return old.summary().hash == function.hash; });
        std::optional<Entries> entries;
        if (const std::optional<std::uint64_t> namesake = moves_.calls().trainedEntriesOf(function))
            // Another copy of an inline function has the record, and the linker may pick either.
            entries = function.linkage == Linkage::External || wasNotTrained
                          ? std::nullopt
                          : std::optional(Entries{*namesake});
        else if (baseline && !wasNotTrained)
            entries = balance_.entriesOfNew(function, moves_.calls().inheritedEntriesOf(function));
        const TopUp::Run* run = topUp_ && !entries && !wasNotTrained ? topUp_->find(function) : nullptr;
        if (run && (!baseline || !isCalledDirectly(function)))
            entries = {std::max<std::uint64_t>(
                toCount(static_cast<double>(run->counts.entry) * topUp_->scale()), 1)};
        return entries;
    }

    /// Then the counts of its callers, which come from the real workload, say that it does not run.
    bool isCalledDirectly(const Function& function) const { return moves_.calls().hasCallSites(function); }

    RepairedRecords& result_;
    const RecordMoves& moves_;
    const Match& match_;
    const Program& program_;
    const TopUp* topUp_;
    RecordMaker maker_;
    EntryBalance balance_;
    llvm::DenseMap<Identity, llvm::SmallVector<const RecordStep*, 1>> stepsByTarget_;
    llvm::DenseSet<Identity> heldBack_;
    llvm::DenseSet<Identity> unprofiled_;
    llvm::DenseMap<Identity, FunctionId> fitting_;
    llvm::DenseMap<Name, Name> newKeys_;
};

RepairedRecords::RepairedRecords(const RecordMoves& moves, llvm::ArrayRef<RecordStep> steps,
                                 const TopUp* topUp, const Job& job) {
    Maker maker(*this, moves, topUp);
    maker.applySteps(steps, job);
    maker.mendCorruptRecords();
    if ((moves.baseline() || topUp) && !moves.profile().isCoverage)
        maker.followCalls(steps, job);
}

} // namespace pgolens
