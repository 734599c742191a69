#include "core/diagnose/PreInlining.h"
#include "core/diagnose/causes/Causes.h"
#include "core/match/instr/FlowCounts.h"

#include <cmath>

namespace pgolens {
namespace {

/// The outermost pre-inlined callee that changed, if the function's own code did not; else empty.
Name changedCallee(const Function& before, const Function& after) {
    const std::vector<Portion> old = portionsOf(before);
    const std::vector<Portion> today = portionsOf(after);
    if (old.empty() || today.empty() || !haveSameShape(old.front(), today.front()))
        return {};
    for (const Portion& portion : llvm::drop_begin(today))
        if (const auto found = std::ranges::find(old, portion.function, &Portion::function);
            found != old.end() && found->copies == portion.copies && !haveSameShape(*found, portion))
            return portion.function;
    return {};
}

std::map<Name, Functions> blameByBaseline(const Inquiry& inquiry, const Functions& misfits) {
    std::map<Name, Functions> groups;
    for (const FunctionId id : misfits)
        if (const Proposal* proposal = inquiry.proposalFor(id); proposal && proposal->before)
            if (const Name callee = changedCallee(*proposal->before, *inquiry.match[id].code);
                !callee.empty())
                groups[callee].push_back(id);
    return groups;
}

/// All that hold the code of one function: its callers, and its own definition if that is still there.
struct Hosts {
    std::size_t count = 0;
    /// The counters that each copy has gained, while all hosts mismatch and agree on that.
    std::optional<double> growth;
    bool isCleared = false;
};

std::map<Name, Hosts> hostsOfCallees(const Match& match) {
    std::map<Name, Hosts> callees;
    const InstrProfile& profile = *match.profile->instr;
    for (const std::shared_ptr<const FunctionMatch>& function : match.functions) {
        if (!function->record || !function->code || function->mismatch == Mismatch::NoFunction)
            continue;
        const bool fits = !hasOtherShape(*function);
        const double growth =
            fits ? 0
                 : static_cast<double>(counterCount(*function->code, profile)) -
                       static_cast<double>(profile.records->record(*function->record).counters.size());
        for (const Portion& portion : portionsOf(*function->code)) {
            Hosts& hosts = callees[portion.function];
            const double each = growth / portion.copies;
            // A callee cannot have gained more decisions than it has.
            hosts.isCleared |= each == 0 || hosts.growth.value_or(each) != each ||
                               growth > portion.decisions.value_or(growth);
            hosts.growth = each;
            ++hosts.count;
        }
    }
    return callees;
}

/// Blames a callee if all that hold its code have gained or lost the same number of counters for each copy,
/// and are too many for chance.
std::map<Name, Functions> blameByCounters(const Inquiry& inquiry, const Functions& misfits) {
    constexpr double mostChance = 0.01;
    const Match& match = inquiry.match;
    const std::map<Name, Hosts> callees = hostsOfCallees(match);
    const auto allMisfits = static_cast<double>(
        llvm::count_if(match.functions, [](const auto& function) { return hasOtherShape(*function); }));
    const auto records = static_cast<double>(match.profile->instr->records->size());
    const auto isToBlame = [&](const Hosts& hosts) {
        const auto count = static_cast<double>(hosts.count);
        return !hosts.isCleared && count >= 2 &&
               std::pow((allMisfits - count) / records, count - 1) * allMisfits <=
                   std::max(mostChance, count / records);
    };
    std::map<Name, Functions> groups;
    for (const FunctionId id : misfits) {
        Name blamed;
        for (const Portion& portion : portionsOf(*match[id].code))
            if (const Hosts& hosts = callees.at(portion.function);
                isToBlame(hosts) && (blamed.empty() || hosts.count > callees.at(blamed).count))
                blamed = portion.function;
        if (!blamed.empty())
            groups[blamed].push_back(id);
    }
    return groups;
}

} // namespace

void findEditedCallees(Inquiry& inquiry) {
    const Functions misfits = inquiry.unexplained([](const FunctionMatch& function) {
        return function.record && function.code && hasOtherShape(function);
    });
    if (misfits.empty())
        return;
    const Proposal* first = inquiry.proposalFor(misfits.front());
    const bool isSure = first && first->before && !first->before->scopes.empty() &&
                        !inquiry.match[misfits.front()].code->scopes.empty();
    std::map<Name, Functions> groups =
        isSure ? blameByBaseline(inquiry, misfits) : blameByCounters(inquiry, misfits);
    std::map<FunctionId, Name> culprits;
    for (const auto& [callee, functions] : groups)
        for (const FunctionId id : functions)
            culprits[id] = callee;
    // The callee's own record, if it has one, is lost to the same edit.
    for (const FunctionId id : misfits)
        if (const auto own = groups.find(inquiry.match[id].code->name);
            own != groups.end() && culprits.emplace(id, own->first).second)
            own->second.push_back(id);

    for (auto& [callee, functions] : leadingGroups(inquiry, groups)) {
        std::vector<std::string> callees;
        llvm::DenseSet<Name> listed;
        Functions callers;
        for (const FunctionId id : functions) {
            if (listed.insert(culprits[id]).second)
                callees.push_back(foldedName(culprits[id].text()));
            if (inquiry.match[id].code->name != culprits[id])
                callers.push_back(id);
        }
        inquiry.explain(
            {.id = "edited-callee",
             .message =
                 llvm::formatv("The cause is {0}an edit of {1}. Clang inlines small functions before it "
                               "loads the profile, so the mismatch shows in {2}: {3}.",
                               isSure ? "" : "most likely ", listOf(callees),
                               formatAmount(callers.size(), "caller"), inquiry.labels(callers)),
             .remedy = inquiry.baseline ? "Run pgolens repair, which carries the callers' counts over."
                                        : "Run pgolens repair with the trained code as --baseline, which "
                                          "carries the callers' counts over.",
             .functions = std::move(functions)});
    }
}

} // namespace pgolens
