#include "core/diagnose/causes/Causes.h"

namespace pgolens {
namespace {

/// Inline functions may have run in another unit, and initialisers run whether or not the unit is used.
bool tellsOfItsUnit(const Function& function) {
    const llvm::StringRef name = function.name.text();
    return (function.linkage == Linkage::External || function.linkage == Linkage::Local) &&
           !name.starts_with("_GLOBAL__") && !name.starts_with("__cxx_global_");
}

/// The names of today's functions that are known to have run.
llvm::DenseSet<Name> keysThatRan(const Inquiry& inquiry) {
    llvm::DenseSet<Name> keys;
    for (const auto [index, function] : llvm::enumerate(inquiry.match.functions)) {
        // A function is in a sample profile only if it ran, and so is a call's target.
        const bool isSampled = isSampleKind(inquiry.match.kind) && function->state != State::Unprofiled;
        if (function->weights.total() == 0 && !isSampled)
            continue;
        if (function->code)
            keys.insert(function->code->key);
        if (const Proposal* proposal = inquiry.proposalFor(FunctionId(index)); proposal && proposal->after)
            keys.insert(proposal->after->key);
        if (isSampled)
            for (const SiteMatch& site : function->sites)
                for (const Target& target : site.targets)
                    if (target.count > 0)
                        keys.insert(target.name);
    }
    return keys;
}

} // namespace

void findUntrainedUnits(Inquiry& inquiry) {
    const Match& match = inquiry.match;
    // Most code allocates nothing, whether or not it runs.
    if (match.traits().weighsAllocations || match.weights.total() == 0)
        return;
    const llvm::DenseSet<Name> ran = keysThatRan(inquiry);
    const auto hasRun = [&](const Function& function) {
        if (function.linkage == Linkage::Shared)
            return ran.contains(function.key) && match.program->withKey(function.key).size() == 1;
        return tellsOfItsUnit(function) && (ran.contains(function.key) || function.name.text() == "main");
    };
    std::vector<const Unit*> units;
    for (const std::shared_ptr<const Unit>& unit : match.program->units())
        if (llvm::any_of(unit->functions, tellsOfItsUnit) && llvm::none_of(unit->functions, hasRun))
            units.push_back(unit.get());
    if (units.empty())
        return;

    const llvm::DenseSet<const Unit*> idle(llvm::from_range, units);
    Functions functions;
    bool hasRecords = false;
    for (const auto [index, function] : llvm::enumerate(match.functions))
        if (function->code && idle.contains(function->code.unit) && tellsOfItsUnit(*function->code)) {
            functions.emplace_back(index);
            hasRecords |= function->record.has_value();
        }
    const llvm::StringRef evidence =
        isSampleKind(match.kind) ? "no sample fell there, so it ran briefly at most"
        : hasRecords             ? "its counters are 0, so clang optimises it for size, as cold code"
                                 : "it was not in the trained program, or was not instrumented";
    inquiry.note(
        {.id = "untrained",
         .message = llvm::formatv("Training never ran the code of {0} ({1}): {2}. This is coverage, "
                                  "not staleness.",
                                  listOf(units), formatAmount(functions.size(), "function"), evidence),
         .remedy = "If its speed matters, train with a workload that runs it, and join the profiles "
                   "with pgolens merge. Repair cannot make up for it.",
         .functions = std::move(functions)});
}

} // namespace pgolens
