#include "core/repair/memory/MemoryRecoverer.h"

#include "core/match/memory/Contexts.h"
#include "core/repair/BasicRecoverer.h"
#include "core/repair/Comparisons.h"
#include "core/repair/memory/RecordBuilder.h"

namespace pgolens {
namespace {

MemStack stackOf(const AllocationMatch& context) {
    MemStack stack;
    for (const FrameMatch& frame : context.frames)
        stack.push_back({frame.guid, frame.position.lineOffset, frame.position.column, frame.isInlined});
    return stack;
}

class MemoryRecoverer final : public BasicRecoverer {
public:
    MemoryRecoverer(RepairSubject subject, const Job& job)
        : BasicRecoverer(std::move(subject), job), profile_(*match().profile->memory),
          rewriter_(correspondence(job)), builder_(*match().program) {}

    Recovery recover(const Decisions& decisions, const RecoveryOptions& options) const override {
        const FramePlan plan = makePlan(decisions, options);
        Draft draft = {match()};
        if (const Profile repaired = apply(plan); repaired.memory != match().profile->memory) {
            Job job = makeJob();
            const Match after = matchProfile(std::make_shared<const Profile>(repaired), match().kind,
                                             match().program, match().options, job);
            judgeContexts(draft.match, after, plan);
            reweigh(draft, plan);
        }
        for (const auto [index, function] : llvm::enumerate(draft.match.functions))
            if (function->weights.lost() > 0)
                propose(FunctionId(index), plan.at(function->guid), draft);
        return finish(std::move(draft), decisions);
    }

    Comparison compare(const Proposal& proposal, const Decisions& decisions,
                       const RecoveryOptions&) const override {
        const Guid guid = match()[proposal.function].guid;
        return compareCalls(correspondence().before().find(guid), stepFor(guid, decisions, {}).after,
                            correspondence(), decisionOn(proposal.key, decisions).pins);
    }

    Profile repair(const Decisions& decisions, const RecoveryOptions& options) const override {
        return apply(makePlan(decisions, options));
    }

private:
    FrameStep stepFor(Guid guid, const Decisions& decisions, const RecoveryOptions& options) const {
        const auto assess = [&](const Decision& decision, const FrameMove*& move) {
            Assessment assessment = assessFunction(guid, decision);
            // Contexts have no threshold to raise, and the frames of a deleted function may yet be routed
            // past it.
            assessment.isDead = false;
            move = assessment.after ? rewriter_.moveOnto(guid, *assessment.after, decision.pins) : nullptr;
            if (move)
                assessment.addMove(move->confidence, move->evidence, move->unusedPins);
            return assessment;
        };
        return plan<FrameMove>(keyOf({}, guid), decisions, options, assess);
    }

    FramePlan makePlan(const Decisions& decisions, const RecoveryOptions& options) const {
        FramePlan plan;
        const auto add = [&](Guid guid) {
            if (!plan.contains(guid))
                plan.emplace(guid, stepFor(guid, decisions, options));
        };
        for (const MemRecord& record : profile_.records) {
            add(record.function);
            for (const Allocation& allocation : record.allocations)
                for (const MemFrame& frame : allocation.stack)
                    add(frame.function);
            for (const MemCallSite& site : record.callSites) {
                std::ranges::for_each(site.stack, add, &MemFrame::function);
                std::ranges::for_each(site.callees, add);
            }
        }
        return plan;
    }

    /// Shares the records with the original if nothing changes.
    Profile apply(const FramePlan& plan) const {
        Profile repaired = unsavedCopy();
        if (MemProfile rebuilt = builder_.rebuild(profile_, rewriter_, plan);
            rebuilt.records != profile_.records)
            repaired.memory = std::make_shared<const MemProfile>(std::move(rebuilt));
        return repaired;
    }

    /// Gives each context that the repair changes, and the compiler then takes, its new state and frames.
    void judgeContexts(Match& draft, const Match& after, const FramePlan& plan) const {
        static const Name recovered("the repair moves its frames to today's calls");
        static const Name suspect("its allocation fits, but calls further out have moved, so the compiler "
                                  "cannot tell it from other contexts");
        std::unordered_map<std::uint64_t, const AllocationMatch*> repaired;
        for (const AllocationMatch& context : after.allocations)
            repaired.emplace(context.id, &context);
        for (AllocationMatch& context : draft.allocations) {
            const AllocationMatch* today = repaired[contextIdOf(rewriter_.rewrite(stackOf(context), plan))];
            if (!today || today->id == context.id || today->state != State::Matched ||
                (context.state == State::Matched && !baseline()))
                continue;
            context.state = context.state == State::Matched ? State::Suspect : State::Recovered;
            context.cause = context.state == State::Suspect
                                ? suspect
                                : Name(context.cause.text().str() + "; " + recovered.str());
            for (FrameMatch& frame : context.frames)
                if (const FrameStep& step = plan.at(frame.guid);
                    frame.state != State::Matched && step.action == Action::Move) {
                    frame.state = State::Recovered;
                    frame.name = frame.name.empty() ? nameOf(frame.guid, step) : frame.name;
                }
        }
    }

    /// The trained function's name, else today's.
    Name nameOf(Guid guid, const FrameStep& step) const {
        const SourceFunction* old = correspondence().before().find(guid);
        return old && !old->name.empty() ? old->name : step.after ? step.after->name : Name();
    }

    /// Moves the functions' weights to the new states of their contexts.
    void reweigh(Draft& draft, const FramePlan& plan) const {
        std::map<FunctionId, Weights> weights;
        for (const AllocationMatch& context : draft.match.allocations)
            weights[context.function].add(context.state, context.info[MemField::TotalSize]);
        for (const auto& [id, weight] : weights) {
            if (weight == match()[id].weights)
                continue;
            FunctionMatch function = match()[id];
            function.weights = weight;
            const FrameStep& step = plan.at(function.guid);
            function.name = function.name.empty() ? nameOf(function.guid, step) : function.name;
            if (const Scope* scope = step.after ? scopeOf(*step.after) : nullptr;
                scope && function.position.line == 0)
                function.position = {scope->file, scope->line};
            function.state =
                weight[State::Recovered] >= weight[State::Suspect] ? State::Recovered : State::Suspect;
            const std::string now = step.after && step.after->guid != function.guid
                                        ? describeNewName(function.name, step.after->name)
                                        : "";
            function.cause = Name(function.state == State::Suspect
                                      ? "its allocations fit, but calls that lead to them have moved"
                                      : joinEvidence(function.cause.str(), now + step.evidence));
            draft.replace(id, std::move(function));
        }
    }

    void propose(FunctionId id, const FrameStep& step, Draft& draft) const {
        const FunctionMatch& function = draft.match[id];
        Proposal proposal = step.propose(id, function.weights.lost());
        if (const SourceFunction* before = correspondence().before().find(function.guid))
            proposal.before = before->definition();
        if (step.after) {
            proposal.after = step.after->definition();
            proposal.newName = step.after->name;
        }
        draft.noteUnusedPins(step);
        draft.proposals.push_back(std::move(proposal));
    }

    const MemProfile& profile_;
    StackRewriter rewriter_;
    RecordBuilder builder_;
};

} // namespace

std::shared_ptr<const Recoverer> makeMemoryRecoverer(RepairSubject subject, const Job& job) {
    return std::make_shared<MemoryRecoverer>(std::move(subject), job);
}

} // namespace pgolens
