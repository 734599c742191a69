#include "views/triage/sheet/Callees.h"

#include "core/match/CodeFacts.h"
#include "views/text/Text.h"

#include <llvm/ADT/STLExtras.h>

#include <QObject>

#include <algorithm>
#include <map>
#include <unordered_map>

namespace pgolens {
namespace {

/// Whether the parts are the function's blocks, each followed by its sites.
bool areBlocksOf(llvm::ArrayRef<Part> parts, FunctionRef code) {
    return code && !parts.empty() && !parts.front().isCall &&
           parts.size() == code->blocks.size() + code->sites.size();
}

std::set<std::uint32_t> linesThatInline(const Scope& callee, const Function& host) {
    std::set<std::uint32_t> lines;
    for (const Location& location : host.locations)
        if (location.inlinedAt && isSameSource(host[location.scope], callee))
            lines.insert(host.inlineStack(location.inlinedAt).back()->line);
    return lines;
}

/// Empty if no frame of the location is in the callee.
Position positionWithin(const Scope& callee, const Function& host, LocationId location) {
    for (; location && host[location].inlinedAt; location = host[location].inlinedAt)
        if (host[location].line != 0 && isSameSource(host[host[location].scope], callee))
            return positionOf(host, location);
    return {};
}

void moveParts(std::vector<Part>& parts, const Function& host, const Scope& callee) {
    auto part = parts.begin();
    for (const Block& block : host.blocks) {
        part->position = {};
        for (const Instruction& instruction : llvm::reverse(host.instructionsOf(block)))
            if (part->position.line == 0)
                part->position = positionWithin(callee, host, instruction.location);
        ++part;
        for (const Site& site : host.sitesOf(block))
            (part++)->position = positionWithin(callee, host, site.location);
    }
}

bool isEdited(const Proposal& proposal) {
    const auto textOf = [](FunctionRef code) {
        return code && !code->scopes.empty() ? code->scopes[0].textHash : 0;
    };
    return textOf(proposal.before) != 0 && textOf(proposal.after) != 0 &&
           textOf(proposal.before) != textOf(proposal.after);
}

void addSampledCallees(const Analysis& analysis, const Proposal& caller,
                       std::vector<ChangedCallee>& callees) {
    const Match& match = analysis.match();
    std::unordered_map<Guid, FunctionId> edited;
    for (const Proposal& proposal : analysis.recovery->proposals)
        if (proposal.function != caller.function && isEdited(proposal))
            // A repaired site has its target's new name.
            for (const Guid guid : {match[proposal.function].guid, proposal.newName.guid()})
                edited.try_emplace(guid, proposal.function);
    std::map<FunctionId, std::set<std::uint32_t>> lines;
    for (const SiteMatch& site : match[caller.function].sites)
        for (const Target& target : site.targets)
            if (const auto found = edited.find(target.value); site.inlined && found != edited.end())
                lines[found->second].insert(site.state == State::Stale ? 0 : site.position.line);
    for (const auto& [id, today] : lines)
        callees.push_back(
            {displayName(match[id].name, match[id].guid, true), QObject::tr("edited"), {{}, today}, {}, id});
}

} // namespace

std::vector<ChangedCallee> findChangedCallees(const Analysis& analysis, const Proposal& proposal,
                                              const Comparison& comparison) {
    std::vector<ChangedCallee> callees;
    if (areBlocksOf(comparison.before, proposal.before) && areBlocksOf(comparison.after, proposal.after))
        for (const InlinedChange& change : inlinedChangesBetween(*proposal.before, *proposal.after))
            callees.push_back(
                {displayName(change.today->function, 0, true),
                 change.isEdited ? QObject::tr("edited") : QObject::tr("other branches or calls"),
                 {linesThatInline(*change.trained, *proposal.before),
                  linesThatInline(*change.today, *proposal.after)},
                 change});
    // An edit that shows in the code is the likeliest to matter.
    std::ranges::stable_sort(callees, std::greater(), [](const ChangedCallee& callee) {
        return std::pair(callee.inlined->isReshaped, callee.inlined->isEdited);
    });
    if (analysis.match().traits().isSampled)
        addSampledCallees(analysis, proposal, callees);
    return callees;
}

void moveIntoCallee(Comparison& comparison, const Proposal& proposal, const InlinedChange& callee) {
    moveParts(comparison.before, *proposal.before, *callee.trained);
    moveParts(comparison.after, *proposal.after, *callee.today);
}

} // namespace pgolens
