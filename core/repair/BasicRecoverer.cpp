#include "core/repair/BasicRecoverer.h"

#include "core/support/Demangle.h"

namespace pgolens {
namespace {

constexpr std::size_t mostCandidates = 20;

} // namespace

BasicRecoverer::BasicRecoverer(std::shared_ptr<const Match> match, std::shared_ptr<const Program> baseline,
                               const Job& job)
    : match_(std::move(match)), baseline_(std::move(baseline)), parallelism_(job.parallelism()) {
    if (!isHealthy())
        revisions(job);
}

const Revisions& BasicRecoverer::revisions(const Job& job) const {
    std::call_once(revisionsMade_, [&] { revisions_.emplace(*match_, baseline_.get(), job); });
    return *revisions_;
}

Profile BasicRecoverer::unsavedCopy() const {
    Profile profile = *match_->profile;
    profile.path.clear();
    return profile;
}

DecisionKey BasicRecoverer::keyOf(Name name, Guid guid) const {
    // Where names come from the code, a rebuild could take them away.
    const bool hasNames = match_->kind == ProfileKind::Instr ||
                          (isSampleKind(match_->kind) && !match_->profile->sample->hasMd5Names);
    return {match_->kind, hasNames ? name.str() : std::to_string(guid)};
}

const Decision& BasicRecoverer::decisionOn(const DecisionKey& key, const Decisions& decisions) {
    static const Decision none;
    const auto found = decisions.repairs.find(key);
    return found == decisions.repairs.end() ? none : found->second;
}

bool BasicRecoverer::isApplied(const Decision& decision, double confidence, const RecoveryOptions& options) {
    return decision.verdict == Verdict::Accepted ||
           (decision.verdict == Verdict::Open && confidence >= options.minConfidence);
}

std::vector<Candidate> BasicRecoverer::candidates(const Proposal& proposal) const {
    const FunctionMatch& function = match()[proposal.function];
    const bool isInstr = match_->kind == ProfileKind::Instr;
    const Guid guid = isInstr ? sourceName(function.name).guid() : function.guid;
    const Outline* known = revisions().before().find(guid);
    std::vector<Candidate> candidates;
    for (const Rename& rename :
         revisions().renames().candidates(known ? *known : Outline{function.name, guid}, mostCandidates)) {
        const FunctionRef code = rename.after->definition();
        if (code || match_->kind == ProfileKind::MemProf)
            candidates.push_back(
                {isInstr ? code->key : rename.after->name, code, rename.confidence, rename.evidence});
    }
    return candidates;
}

void BasicRecoverer::Draft::replace(FunctionId id, FunctionMatch function) {
    match.functions[id.index()] = std::make_shared<const FunctionMatch>(std::move(function));
}

void BasicRecoverer::Draft::noteUnusedPins(const DecisionKey& key, llvm::ArrayRef<std::string> pins) {
    for (const std::string& pin : pins)
        unusedDecisions.push_back({key, "the pinned '" + pin + "', or its partner, is no longer there"});
}

Recovery BasicRecoverer::finish(Draft draft, const Decisions& decisions) const {
    draft.match.weights = {};
    for (const std::shared_ptr<const FunctionMatch>& function : draft.match.functions)
        draft.match.weights += function->weights;
    std::ranges::stable_sort(draft.proposals, std::greater(), &Proposal::loss);

    std::set<DecisionKey> taken;
    for (const Proposal& proposal : draft.proposals)
        if (decisions.repairs.contains(proposal.key))
            taken.insert(proposal.key);
    for (const auto& [key, decision] : decisions.repairs) {
        if (key.kind != match_->kind)
            continue;
        if (!taken.contains(key))
            draft.unusedDecisions.push_back({key, "the profile loses no weight under this name"});
        else if (!decision.function.empty() &&
                 !revisions().after().find(sourceName(Name(decision.function)).guid()))
            draft.unusedDecisions.push_back(
                {key, "the picked function " + demangle(decision.function) + " is not in the code"});
    }
    return {std::make_shared<const Match>(std::move(draft.match)), std::move(draft.proposals),
            std::move(draft.unusedDecisions)};
}

} // namespace pgolens
