#include "core/repair/instr/RepairedState.h"

#include "core/repair/Comparisons.h"

namespace pgolens {
namespace {

void setState(FunctionMatch& function, State state, Name cause) {
    const std::uint64_t weight = function.weights.total();
    function.state = state;
    function.cause = cause;
    function.weights = {};
    function.weights.add(state, weight);
    const Name siteCause(state == State::Suspect ? "its function's counters now mean other branches"
                                                 : "its count comes from the repair");
    for (SiteMatch& site : function.sites)
        if (site.state == State::Matched) {
            site.state = state;
            site.cause = siteCause;
        }
}

} // namespace

FunctionMatch asRepaired(const FunctionMatch& original, FunctionMatch repaired, const Proposal& proposal,
                         bool isGuess) {
    repaired.name = original.name;
    repaired.guid = original.guid;
    repaired.record = original.record;
    repaired.mismatch = original.mismatch;
    repaired.absence = original.absence;
    repaired.weights = original.weights;
    if (original.state == State::Matched)
        return asSuspect(std::move(repaired));
    setState(repaired, isGuess ? original.state : State::Recovered,
             Name(joinEvidence(original.cause.str(),
                               describeNewName(original.name, proposal.newName) + proposal.evidence)));
    return repaired;
}

FunctionMatch asSuspect(FunctionMatch function) {
    setState(function, State::Suspect, Name("its hash still fits, but its counters now mean other branches"));
    return function;
}

} // namespace pgolens
