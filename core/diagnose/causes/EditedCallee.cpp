#include "core/diagnose/PreInlining.h"
#include "core/diagnose/causes/Causes.h"
#include "core/match/instr/FlowCounts.h"

#include <cmath>
#include <set>

namespace pgolens {
namespace {

/// The outermost pre-inlined callee that changed, if the function's own code did not; else empty.
Name changedCallee(const Function& before, const Function& after) {
    const std::vector<InlinedPart> old = inlinedPartsOf(before);
    const std::vector<InlinedPart> today = inlinedPartsOf(after);
    if (old.empty() || today.empty() || !haveSameShape(old.front(), today.front()))
        return {};
    for (const InlinedPart& part : llvm::drop_begin(today))
        if (const auto found = std::ranges::find(old, part.function, &InlinedPart::function);
            found != old.end() && found->copies == part.copies && !haveSameShape(*found, part))
            return part.function;
    return {};
}

std::map<Name, Functions> blameByBaseline(const CauseSearch& search, const Functions& mismatched) {
    std::map<Name, Functions> groups;
    for (const FunctionId id : mismatched)
        if (const FunctionRef trained = search.trainedCode(id))
            if (const Name callee = changedCallee(*trained, *search.match[id].code); !callee.empty())
                groups[callee].push_back(id);
    return groups;
}

/// The functions that hold the code of one callee: the callers that inlined it, and its own definition.
struct Holders {
    std::size_t count = 0;
    /// The counters that the last of them has gained, for each copy of the callee.
    std::optional<double> growth;
    /// One of them fits, or they disagree on the growth, so no edit of the callee explains them.
    bool isRuledOut = false;
};

std::map<Name, Holders> holdersOfCallees(const Match& match) {
    std::map<Name, Holders> callees;
    const InstrProfile& profile = *match.profile->instr;
    for (const std::shared_ptr<const FunctionMatch>& function : match.functions) {
        if (!function->record || !function->code || function->mismatch == Mismatch::NoFunction)
            continue;
        const bool fits = !hasHashMismatch(*function);
        const double growth =
            fits ? 0
                 : static_cast<double>(counterCount(*function->code, profile)) -
                       static_cast<double>(profile.records->record(*function->record).counters.size());
        for (const InlinedPart& part : inlinedPartsOf(*function->code)) {
            Holders& holders = callees[part.function];
            const double each = growth / part.copies;
            // A callee cannot have gained more decisions than it has.
            holders.isRuledOut |= each == 0 || holders.growth.value_or(each) != each ||
                                  growth > part.decisions.value_or(growth);
            holders.growth = each;
            ++holders.count;
        }
    }
    return callees;
}

/// Blames a callee if all that hold its code have gained or lost the same number of counters for each copy,
/// and are too many for chance.
std::map<Name, Functions> blameByCounters(const CauseSearch& search, const Functions& mismatched) {
    // How likely it may be that unrelated edits hit all of some callee's holders.
    constexpr double mostChance = 0.01;
    const Match& match = search.match;
    const std::map<Name, Holders> callees = holdersOfCallees(match);
    const auto allMismatched = static_cast<double>(
        llvm::count_if(match.functions, [](const auto& function) { return hasHashMismatch(*function); }));
    const auto records = static_cast<double>(match.profile->instr->records->size());
    const auto isToBlame = [&](const Holders& holders) {
        const auto count = static_cast<double>(holders.count);
        return !holders.isRuledOut && count >= 2 &&
               std::pow((allMismatched - count) / records, count - 1) * allMismatched <=
                   std::max(mostChance, count / records);
    };
    std::map<Name, Functions> groups;
    for (const FunctionId id : mismatched) {
        Name blamed;
        for (const InlinedPart& part : inlinedPartsOf(*match[id].code))
            if (const Holders& holders = callees.at(part.function);
                isToBlame(holders) && (blamed.empty() || holders.count > callees.at(blamed).count))
                blamed = part.function;
        if (!blamed.empty())
            groups[blamed].push_back(id);
    }
    return groups;
}

/// What the source shows of a callee that is inlined into the function.
TextChange textOfCallee(CauseSearch& search, FunctionId id, Name callee) {
    const std::vector<Scope>& scopes = search.match[id].code->scopes;
    const auto scope = std::ranges::find(scopes, callee, &Scope::function);
    return search.baseline && scope != scopes.end() ? search.textComparison().ofSourceFunction(*scope)
                                                    : TextChange::Unknown;
}

/// A flag or a macro can change a callee as an edit does. Only its source tells them apart.
std::string describeCause(const std::set<TextChange>& texts, const std::string& callees) {
    if (texts == std::set{TextChange::Edited})
        return "The cause is an edit of " + callees + ".";
    if (texts == std::set{TextChange::Same})
        return "The code of " + callees +
               " changed, though not its text: most likely a macro or a type that it uses did, or what clang "
               "inlines into it.";
    return "The cause is most likely an edit of " + callees + ", or a flag or macro that changes its code.";
}

} // namespace

void findEditedCallees(CauseSearch& search) {
    // Only there is the pre-inliner what has joined functions.
    if (search.match.program->stage() != Stage::Instr)
        return;
    const Functions mismatched = search.unexplained([](const FunctionMatch& function) {
        return function.record && function.code && hasHashMismatch(function);
    });
    if (mismatched.empty())
        return;
    const FunctionRef first = search.trainedCode(mismatched.front());
    const bool hasInlineStacks =
        first && !first->scopes.empty() && !search.match[mismatched.front()].code->scopes.empty();
    std::map<Name, Functions> groups =
        hasInlineStacks ? blameByBaseline(search, mismatched) : blameByCounters(search, mismatched);
    std::map<FunctionId, Name> blamedCallees;
    for (const auto& [callee, functions] : groups)
        for (const FunctionId id : functions)
            blamedCallees[id] = callee;
    // The callee's own record, if it has one, is lost to the same edit.
    for (const FunctionId id : mismatched)
        if (const auto own = groups.find(search.match[id].code->name);
            own != groups.end() && blamedCallees.emplace(id, own->first).second)
            own->second.push_back(id);

    for (auto& [callee, functions] : leadingGroups(search, groups)) {
        std::vector<std::string> callees;
        llvm::DenseSet<Name> listed;
        Functions callers;
        std::set<TextChange> texts;
        for (const FunctionId id : functions) {
            if (listed.insert(blamedCallees[id]).second)
                callees.push_back(foldedName(blamedCallees[id].text()));
            texts.insert(textOfCallee(search, id, blamedCallees[id]));
            if (search.match[id].code->name != blamedCallees[id])
                callers.push_back(id);
        }
        search.explain(
            {.id = "edited-callee",
             .message = llvm::formatv("{0} Clang inlines small functions before it loads the profile, so the "
                                      "mismatch shows in {1}: {2}.",
                                      describeCause(texts, listOf(callees)),
                                      formatAmount(callers.size(), "caller"), search.labels(callers)),
             .remedy = search.baseline ? "Run pgolens repair, which carries the callers' counts over."
                                       : "Run pgolens repair with the trained code as --baseline, which "
                                         "carries the callers' counts over.",
             .functions = std::move(functions)});
    }
}

} // namespace pgolens
