#include "core/jobs/CsLayerRepair.h"

#include "core/support/Format.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <set>

namespace pgolens {
namespace {

constexpr ProfileKind csKind = ProfileKind::CsInstr;

void setRecords(Profile& profile, ProfileKind kind, std::shared_ptr<const InstrRecords> records) {
    profile.instr =
        std::make_shared<const InstrProfile>(withRecords(*profile.instr, kind, std::move(records)));
}

/// What tells the functions of one revision from those of another.
std::set<std::pair<Name, std::uint64_t>> contentOf(const Program& program) {
    std::set<std::pair<Name, std::uint64_t>> content;
    for (const FunctionRef& function : program.distinct()) {
        std::uint64_t hash = function.summary().hash;
        const std::shared_ptr<const Function> body = function.definition->borrow();
        for (const Instruction& instruction : body->instructions)
            hash = llvm::hash_combine(hash, instruction.detail);
        content.emplace(body->key, hash);
    }
    return content;
}

/// Whether anything shows that the compiler will inline otherwise than in training.
bool hasChanged(const RepairedProfile& result, const Profile& given) {
    const ProfileKind first = *traitsOf(csKind).earlierLayer;
    return digestOf(result.profile, first) != digestOf(given, first) ||
           llvm::any_of(result.layers, [](const Analysis& layer) {
               const Match& match = layer.match();
               return match.program && layer.baseline &&
                      contentOf(*match.program) != contentOf(*layer.baseline);
           });
}

/// One edit can change what is inlined anywhere, so without the code no single record can be vouched for.
void settleUnchecked(RepairedProfile& result, const Profile& given, llvm::StringRef reason) {
    if (!hasChanged(result, given)) {
        result.notes.push_back(
            "The CS layer is kept, since no change was found, but it was not checked: " + reason.str() + ".");
        return;
    }
    result.notes.push_back("The CS layer is dropped (" +
                           formatAmount(recordsOf(given, csKind).size(), "record") +
                           "), since any of it could mismatch. It cannot be repaired: " + reason.str() + ".");
    setRecords(result.profile, csKind, makeInstrRecords({}));
}

/// Takes the records out of one layer of which the compiler would warn, and returns how many there were. It
/// would not use their counts, and is silent about a function without a record.
std::size_t dropMisfits(Profile& profile, const Match& before, Job& job) {
    const auto repaired = std::make_shared<const Profile>(profile);
    const InstrRecords& records = recordsOf(*repaired, before.kind);
    std::vector<bool> fits(records.size(), true);
    const Match after = matchProfile(repaired, before.kind, before.program, before.options, job);
    for (const std::shared_ptr<const FunctionMatch>& function : after.functions)
        // Beside a record that fits, one of another hash draws no warning.
        if (function->record && (function->mismatch == Mismatch::CounterCount ||
                                 (function->mismatch == Mismatch::Hash &&
                                  !findRecord(records, function->name.text(), function->code->hash))))
            fits[*function->record] = false;
    const std::size_t misfits = llvm::count(fits, false);
    if (misfits != 0)
        setRecords(profile, before.kind,
                   filterRecords(records, [&](std::size_t index) { return fits[index]; }));
    return misfits;
}

} // namespace

Error repairCsLayer(RepairedProfile& result, const Profile& given, const Inputs& inputs,
                    const Decisions& decisions, Job& job) {
    if (recordsOf(given, csKind).size() == 0)
        return Error::success();
    if (const std::optional<ProfileKind> only = inputs.profileOptions.kind;
        only && !traitsOf(*only).earlierLayer) {
        result.notes.emplace_back(
            "The CS layer is left as it was, and may mismatch; without --kind it is repaired too.");
        return Error::success();
    }
    // Now, since it changes the first layer's thresholds, and with them the code that the CS layer meets.
    for (const Analysis& first : result.layers)
        if (first.recoverer && first.match().traits().countsBlocks)
            if (const std::size_t dropped = dropMisfits(result.profile, first.match(), job))
                result.notes.push_back("Of the first layer, " + formatAmount(dropped, "record") +
                                       " would mismatch. Such records are dropped.");
    const ProfileLayer layer = {std::make_shared<const Profile>(result.profile), csKind, given.path};
    Expected<Analyzer> analyzer = Analyzer::create(inputs, layer);
    if (!analyzer)
        return analyzer.takeError();
    Expected<Analysis> analysis = analyzer->analyze(layer, given, decisions, job);
    if (!analysis)
        return analysis.takeError();
    const Match& match = analysis->match();
    if (!analysis->recoverer) {
        settleUnchecked(result, given, whyNotMatchable(match));
        return Error::success();
    }
    if (Error error = checkAllUnitsRead(match.program->failedUnits()))
        return error;
    result.profile = withLayer(std::move(result.profile), csKind,
                               analysis->recoverer->repair(decisions, inputs.recoveryOptions));
    dropMisfits(result.profile, match, job);
    if (result.layers.empty())
        result.notes.emplace_back("The first layer is left as it was.");
    if (!analysis->whyNoBaseline.empty())
        result.notes.push_back("The baseline does not serve for the CS layer: " + analysis->whyNoBaseline +
                               ".");
    if (const std::size_t lost = llvm::count_if(
            match.functions, [](const auto& function) { return function->weights[State::Stale] > 0; }))
        result.notes.push_back("Of the CS layer, " + formatAmount(lost, "record") +
                               " would mismatch, and could not be repaired. "
                               "Such records are dropped, and the first layer's counts serve there.");
    result.layers.push_back(std::move(*analysis));
    return job.checkCancelled();
}

} // namespace pgolens
