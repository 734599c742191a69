#include "core/repair/instr/RepairedState.h"

#include "core/repair/Comparisons.h"
#include "core/repair/Plan.h"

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

FunctionMatch withCountsOf(const FunctionMatch& original, FunctionMatch counted, const MadeRecord& made) {
    FunctionMatch function = original;
    function.code = counted.code;
    function.position = counted.position;
    function.entryCount = counted.entryCount;
    function.blockCounts = std::move(counted.blockCounts);
    function.edgeCounts = std::move(counted.edgeCounts);
    function.selectCounts = std::move(counted.selectCounts);
    function.sites = std::move(counted.sites);
    if (!original.record) {
        function.cause =
            Name("it has no record, so repair works out its counts from its callers and its code");
        for (SiteMatch& site : function.sites)
            site.state = State::Unprofiled;
    }
    const std::uint64_t estimated = made.estimatedWeight();
    function.repair = {weightOfCounters(made.record.counters) - estimated, estimated};
    if (llvm::is_contained(made.flow.estimatedEdges, true)) {
        function.estimatedBlocks = made.flow.estimatedBlocks;
        function.estimatedEdges = made.flow.estimatedEdges;
    }
    return function;
}

FunctionMatch asRepaired(FunctionMatch function, const Proposal& proposal, bool isGuess) {
    const std::string cause = joinEvidence(
        function.cause.str(), describeNewName(function.name, proposal.newName) + proposal.evidence);
    setState(function, isGuess ? function.state : State::Recovered, Name(cause));
    return function;
}

FunctionMatch asSuspect(FunctionMatch function) {
    setState(function, State::Suspect, Name("its hash still fits, but its counters now mean other branches"));
    return function;
}

} // namespace pgolens
