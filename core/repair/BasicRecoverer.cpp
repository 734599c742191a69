#include "core/repair/BasicRecoverer.h"

#include "core/support/Demangle.h"

#include <cassert>

namespace pgolens {
namespace {

/// As many as a person would read through.
constexpr std::size_t mostCandidates = 20;

} // namespace

BasicRecoverer::BasicRecoverer(RepairSubject subject, const Job& job)
    : subject_(std::move(subject)), parallelism_(job.parallelism()) {
    if (baseline())
        departures_.emplace(*baseline(), *match().program);
    if (baseline() || match().weights.lost() > 0)
        correspondence(job);
}

const Correspondence& BasicRecoverer::correspondence(const Job& job) const {
    std::call_once(correspondenceMade_, [&] {
        if (baseline())
            correspondence_.emplace(*baseline(), *match().program, job);
        else
            correspondence_.emplace(*match().profile, match().kind, *match().program, job);
    });
    return *correspondence_;
}

Profile BasicRecoverer::unsavedCopy() const {
    Profile profile = *match().profile;
    profile.path.clear();
    return profile;
}

DecisionKey BasicRecoverer::keyOf(Name name, Guid guid) const {
    // Where names come from the code, a rebuild could take them away.
    const bool hasNames = match().traits().countsBlocks ||
                          (match().traits().isSampled && !match().profile->sample->hasMd5Names);
    return {match().kind, hasNames ? name.str() : std::to_string(guid)};
}

const Decision& BasicRecoverer::decisionOn(const DecisionKey& key, const Decisions& decisions) {
    static const Decision none;
    const auto found = decisions.repairs.find(key);
    return found == decisions.repairs.end() ? none : found->second;
}

Assessment BasicRecoverer::assessFunction(Guid before, const Decision& decision) const {
    const Destination destination = correspondence().destinationOf(before, decision.function);
    if (destination.after)
        return {destination.after, destination.confidence, destination.evidence};
    const SourceFunction* trained = baseline() ? correspondence().before().find(before) : nullptr;
    const FunctionRef definition = trained ? trained->definition() : FunctionRef();
    return {.evidence = "no function of today's code resembles it",
            .isDead = definition && departures()->areAllAccountedFor(baseline()->named(definition->name))};
}

std::vector<Candidate> BasicRecoverer::candidates(const Proposal& proposal) const {
    const FunctionMatch& function = match()[proposal.function];
    const bool isKeyed = match().traits().countsBlocks;
    const Guid guid = isKeyed ? sourceName(function.name).guid() : function.guid;
    const SourceFunction* known = correspondence().before().find(guid);
    std::vector<Candidate> candidates;
    for (const Rename& rename : correspondence().renames().candidates(
             known ? *known : SourceFunction{function.name, guid}, mostCandidates)) {
        const FunctionRef code = rename.after->definition();
        if (code || match().traits().weighsAllocations)
            candidates.push_back(
                {isKeyed ? code->key : rename.after->name, code, rename.confidence, rename.evidence});
    }
    return candidates;
}

void BasicRecoverer::Draft::replace(FunctionId id, FunctionMatch function) {
    match.functions[id.index()] = std::make_shared<const FunctionMatch>(std::move(function));
}

void BasicRecoverer::Draft::noteUnusedPins(const Step& step) {
    for (const std::string& pin : step.unusedPins)
        unusedDecisions.push_back({step.key, "the pinned '" + pin + "', or its partner, is no longer there"});
}

Recovery BasicRecoverer::finish(Draft draft, const Decisions& decisions) const {
    draft.match.weights = {};
    draft.match.repair = {};
    for (const std::shared_ptr<const FunctionMatch>& function : draft.match.functions) {
        assert(function->code || function->state != State::Unprofiled);
        draft.match.weights += function->weights;
        draft.match.repair += function->repair;
    }
    std::ranges::stable_sort(draft.proposals, std::greater(), &Proposal::loss);

    std::set<DecisionKey> taken;
    for (const Proposal& proposal : draft.proposals)
        if (decisions.repairs.contains(proposal.key))
            taken.insert(proposal.key);
    for (const auto& [key, decision] : decisions.repairs) {
        if (key.kind != match().kind)
            continue;
        if (!taken.contains(key))
            draft.unusedDecisions.push_back({key, "the profile loses no weight under this name"});
        else if (!decision.function.empty() &&
                 !correspondence().after().find(sourceName(Name(decision.function)).guid()))
            draft.unusedDecisions.push_back(
                {key, "the picked function " + demangle(decision.function) + " is not in the code"});
    }
    return {std::make_shared<const Match>(std::move(draft.match)), std::move(draft.proposals),
            std::move(draft.unusedDecisions), subject_.misfits};
}

} // namespace pgolens
