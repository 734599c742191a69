#include "core/diagnose/PreInlining.h"
#include "core/diagnose/causes/Causes.h"
#include "core/match/CodeFacts.h"

#include <llvm/ADT/StringExtras.h>

namespace pgolens {
namespace {

constexpr llvm::StringLiteral verdict =
    "The profile was most likely trained with other flags than this build has.";

std::string levelRemedy(const PipelineFit& fit) {
    const std::string& level = fit.levels.front();
    const std::string build =
        llvm::formatv("uild at -O{0}, or train again with the flags of the build.", level);
    return fit.units.front()->isFromCommand
               ? "B" + build
               : llvm::formatv("If the IR is for a build at -O{0}, pass -O {0} to pgolens. Otherwise b{1}",
                               level, build)
                     .str();
}

void reportTrial(CauseSearch& search, const PipelineFit& fit) {
    std::vector<const Unit*> units = fit.units;
    if (fit.holdsEverywhere)
        for (const std::shared_ptr<const Unit>& unit : search.match.program->units())
            if (!llvm::is_contained(fit.units, unit.get()))
                units.push_back(unit.get());
    Functions functions = search.unexplainedIn(units);
    if (functions.empty())
        return;

    const std::string flag = llvm::join(fit.flags, " or ");
    const std::string first = fit.flags.empty() ? "" : fit.flags.front();
    std::string difference = fit.isFlagInTraining ? "trained with " + flag + ", which this build lacks"
                                                  : "trained without " + flag + ", which this build has";
    std::string remedy =
        "Train again with the flags of the build, or " +
        (fit.isFlagInTraining ? "add " + first + " to it." : "take " + first + " out of it.");
    if (!fit.levels.empty()) {
        difference = llvm::formatv("trained at -O{0}, and the code is taken at -O{1}",
                                   llvm::join(fit.levels, " or -O"), fit.units.front()->source.optLevel);
        remedy = levelRemedy(fit);
    }
    search.explain({.id = "pipeline-differs",
                    .message = llvm::formatv(
                        "Most likely the flags differ: the profile fits as if it was {0}. A trial "
                        "of that on {1} mends {2} and leaves {3}.",
                        difference, listOf(fit.units), formatAmount(fit.mended, "mismatch", "mismatches"),
                        fit.misfits == 0 ? "none" : formatCount(fit.misfits)),
                    .remedy = std::move(remedy),
                    .functions = std::move(functions),
                    .verdict = verdict.str()});
}

/// Where no trial is possible, as with a snapshot: records of functions that clang inlines before it counts.
void reportLessInlining(CauseSearch& search) {
    const Match& match = search.match;
    const std::size_t recorded = countOnlyInlinedRecords(match);
    if (recorded == 0)
        return;
    std::vector<const Unit*> units;
    for (const std::shared_ptr<const Unit>& unit : match.program->units())
        units.push_back(unit.get());
    if (Functions functions = search.unexplainedIn(units); !functions.empty())
        search.explain(
            {.id = "pipeline-differs",
             .message = llvm::formatv("Most likely the flags differ: the profile has records "
                                      "of {0} that this build inlines before it loads a profile, as "
                                      "after training with -fno-inline or at -O0.",
                                      formatAmount(recorded, "function")),
             .remedy = "Train again with the flags of the build.",
             .functions = std::move(functions),
             .verdict = verdict.str()});
}

/// The hash covers a function's value sites whether or not they were profiled. So if it fits and the record
/// has no such sites, value profiling was off.
void reportMissingValues(CauseSearch& search) {
    const Match& match = search.match;
    std::multimap<std::uint64_t, FunctionId, std::greater<>> affected;
    std::uint64_t executions = 0;
    bool lacksCalls = false;
    for (const auto [index, function] : llvm::enumerate(match.functions)) {
        if (function->mismatch != Mismatch::ValueSiteCount ||
            loaderFlag(*function->code.unit, "disable-vp").value_or(false))
            continue;
        const InstrRecord record = match.profile->instr->records->record(*function->record);
        const bool wantsSizes = loaderFlag(*function->code.unit, "pgo-instr-memop").value_or(true);
        std::optional<std::uint64_t> count;
        for (const SiteMatch& site : function->sites) {
            const bool isCall = site.role == SiteRole::IndirectCall;
            const ValueKind kind = isCall ? ValueKind::IndirectCall : ValueKind::MemOpSize;
            if ((isCall || (site.role == SiteRole::MemOp && wantsSizes)) &&
                record.valueSites[static_cast<std::size_t>(kind)].empty()) {
                count = llvm::SaturatingAdd(count.value_or(0), site.count);
                lacksCalls |= isCall;
            }
        }
        if (count) {
            affected.emplace(*count, FunctionId(index));
            executions = llvm::SaturatingAdd(executions, *count);
        }
    }
    if (affected.empty())
        return;
    const llvm::StringRef flag =
        lacksCalls ? "-mllvm -disable-vp" : "-mllvm -disable-vp or -mllvm -pgo-instr-memop=false";
    const auto functions = llvm::make_second_range(affected);
    search.note(
        {.id = "pipeline-differs",
         .message = llvm::formatv("Most likely the profile was trained with {0}. "
                                  "The counters of {1} fit, but no {2} were recorded, so clang warns of "
                                  "a stale profile and specialises nothing there.",
                                  flag, formatAmount(affected.size(), "function"),
                                  lacksCalls ? "call targets" : "sizes of memory operations"),
         .remedy = "Train again without that flag, or add it to the build too, which ends the warnings.",
         .weight = std::min(executions, match.weights.total()),
         .functions = {functions.begin(), functions.end()}});
}

} // namespace

void findUnknownFlags(CauseSearch& search) {
    // Fewer may all have been edited.
    constexpr std::size_t fewestFunctions = 4;
    constexpr std::size_t mismatchesPerFit = 10;
    if (!followsPreInlining(search.match) || search.baseline)
        return;
    Functions misfits = search.unexplained(hasHashMismatch);
    const std::size_t fitting = llvm::count_if(
        search.match.functions, [](const auto& function) { return fitsWithBranches(*function); });
    if (misfits.size() < fewestFunctions || fitting * mismatchesPerFit > misfits.size())
        return;
    search.explain(
        {.id = "pipeline-differs",
         .message =
             "Nearly every function with a branch mismatches, which edits rarely bring about. Most likely "
             "training had other flags, such as an -O level, a sanitizer, assertions or exceptions.",
         .remedy = "Compare the flags of the two builds, and train with those of this one. IR made without "
                   "-O is for -O0.",
         .functions = std::move(misfits)});
}

void findPipelineByTrial(CauseSearch& search) {
    if (search.pipeline)
        reportTrial(search, *search.pipeline);
}

void findOtherPipeline(CauseSearch& search) {
    if (!followsPreInlining(search.match))
        return;
    // The flags of a baseline are known, and need not be guessed.
    const bool knowsFlags =
        search.baseline &&
        llvm::any_of(search.baseline->units(), [](const auto& unit) { return unit->build.isKnown; }) &&
        search.match.program->units().front()->build.isKnown;
    if (!search.pipeline && !knowsFlags && !search.unexplained().empty())
        reportLessInlining(search);
    reportMissingValues(search);
}

} // namespace pgolens
