#include "core/jobs/PipelineTrial.h"

#include "core/correspond/SourceGraph.h"
#include "core/diagnose/PreInlining.h"
#include "core/load/CodeLoader.h"
#include "core/toolchain/Toolchain.h"

#include <llvm/ADT/DenseSet.h>

namespace pgolens {
namespace {

constexpr std::size_t mostUnits = 3;
/// Up to this many instructions, a unit takes a few hundredths of a second, and is tried on any suspicion.
constexpr std::size_t smallUnit = 5000;

enum class HashAgreement : std::uint8_t { Absent, NoRecord, Misfit, Fits };

/// The hashes of a profile by symbol, so that a respelled path hides no difference of flags.
class Hashes {
public:
    explicit Hashes(const InstrRecords& records) {
        for (std::size_t index = 0; index < records.size(); ++index) {
            const InstrHeadline headline = records.headline(index);
            bySymbol_.emplace_back(sourceName(Name(headline.key)).guid(), headline.hash);
        }
        llvm::sort(bySymbol_);
    }

    HashAgreement fitOf(const Function& function) const {
        const Guid symbol = sourceName(function.key).guid();
        if (std::ranges::binary_search(bySymbol_, Entry(symbol, function.hash)))
            return HashAgreement::Fits;
        return std::ranges::binary_search(bySymbol_, symbol, {}, &Entry::first) ? HashAgreement::Misfit
                                                                                : HashAgreement::NoRecord;
    }

private:
    using Entry = std::pair<Guid, std::uint64_t>;
    std::vector<Entry> bySymbol_;
};

std::vector<Name> functionsWithoutRecord(const Unit& unit, const Hashes& hashes) {
    std::vector<Name> names;
    for (const Function& function : unit.functions)
        if (hashes.fitOf(function) == HashAgreement::NoRecord)
            names.push_back(function.name);
    return names;
}

/// What other flags do to the fit of a unit.
struct Outcome {
    std::size_t mended = 0;
    std::size_t misfits = 0;
    /// Functions that then exist and have a record, or no longer exist and have none. An edit of a function's
    /// body brings few of these about.
    std::size_t regrouped = 0;
    /// Bare IR cannot go through the front end again, so at -O0 some functions are bound to mismatch. Then it
    /// is enough that some fit, if no function with a branch does at the given level.
    bool toleratesMisfits = false;

    Outcome(const Unit& given, const Unit& tried, const Hashes& hashes)
        : toleratesMisfits(!given.isFromCommand && tried.source.optLevel == "0" &&
                           llvm::none_of(given.functions, [&hashes](const Function& function) {
                               return function.blocks.size() > 1 &&
                                      hashes.fitOf(function) == HashAgreement::Fits;
                           })) {
        llvm::DenseMap<Name, std::array<HashAgreement, 2>> fits;
        for (const auto [side, unit] : llvm::enumerate(std::array{&given, &tried}))
            for (const Function& function : unit->functions)
                if (function.takesProfile && function.linkage != Linkage::AvailableExternally)
                    fits[function.key][side] = hashes.fitOf(function);
        for (const auto [before, after] : llvm::make_second_range(fits)) {
            const bool isRegrouped = (before == HashAgreement::Absent && after == HashAgreement::Fits) ||
                                     (before == HashAgreement::NoRecord && after == HashAgreement::Absent);
            regrouped += isRegrouped;
            mended += isRegrouped || (before == HashAgreement::Misfit && after == HashAgreement::Fits);
            misfits += after == HashAgreement::Misfit ||
                       (before == HashAgreement::Absent && after == HashAgreement::NoRecord) ||
                       (before == HashAgreement::Fits && after == HashAgreement::Absent);
        }
    }

    bool isConvincing() const {
        return toleratesMisfits ? mended > 0 : mended > misfits && (misfits == 0 || regrouped >= 2);
    }
    std::ptrdiff_t score() const {
        return static_cast<std::ptrdiff_t>(mended) - static_cast<std::ptrdiff_t>(misfits);
    }
};

/// A unit with functions that mismatch.
struct Suspect {
    const Unit* unit = nullptr;
    std::size_t instructions = 0;
    std::size_t misfits = 0;
    /// Those that neither call nor have inlined anything. No inlining explains them.
    std::size_t leaves = 0;
};

bool isLeaf(const Function& function) {
    return inlinedPartsOf(function).size() == 1 &&
           llvm::none_of(function.sites, [](const Site& site) { return site.kind == SiteKind::Call; });
}

/// Smallest first.
std::vector<Suspect> suspectsIn(const Match& match, const Hashes& hashes) {
    llvm::DenseSet<const Unit*> losers;
    for (const std::shared_ptr<const FunctionMatch>& function : match.functions)
        if (function->code && function->mismatch == Mismatch::Hash && function->weights.total() > 0)
            losers.insert(function->code.unit);
    std::vector<Suspect> suspects;
    for (const std::shared_ptr<const Unit>& unit : match.program->units()) {
        if (!losers.contains(unit.get()) || unit->isFromSnapshot || unit->source.asIs ||
            unit->givenState != IrState::FrontEnd)
            continue;
        Suspect suspect = {unit.get()};
        for (const Function& function : unit->functions) {
            const bool isMisfit = hashes.fitOf(function) == HashAgreement::Misfit;
            suspect.instructions += function.instructions.size();
            suspect.misfits += isMisfit;
            suspect.leaves += isMisfit && isLeaf(function);
        }
        suspects.push_back(suspect);
    }
    std::ranges::stable_sort(suspects, {}, &Suspect::instructions);
    return suspects;
}

/// No flag renames a function, so the source has changed.
bool hasRenames(const Match& match) {
    return llvm::any_of(match.functions, [](const std::shared_ptr<const FunctionMatch>& function) {
        return function->mismatch == Mismatch::NoFunction && function->state == State::Recovered &&
               sourceName(function->name) != sourceName(function->code->key);
    });
}

/// The baseline fits the profile, so under the same flags it is the source that differs.
bool hasSameFlags(const Unit& unit, const Program& baseline) {
    return llvm::any_of(baseline.units(), [&unit](const std::shared_ptr<const Unit>& trained) {
        // Of bare IR, only what the user says is known.
        const bool isComparable = unit.build.isKnown ? trained->build.isKnown : !trained->isFromSnapshot;
        return isComparable && trained->name == unit.name &&
               trained->source.optLevel == unit.source.optLevel &&
               trained->loaderOptions == unit.loaderOptions && trained->build.flags == unit.build.flags;
    });
}

class Trial {
public:
    Trial(const Match& match, const Hashes& hashes, const CodeOptions& options, Job& job)
        : match_(match), hashes_(hashes), options_(options), job_(job) {
        options_.watcher = nullptr;
    }

    std::optional<PipelineFit> run(llvm::ArrayRef<Suspect> suspects) {
        const std::vector<PipelineVariant> variants = worthTrying(suspects);
        const Unit& first = *suspects.front().unit;
        std::vector<std::pair<PipelineVariant, Outcome>> best;
        for (const PipelineVariant& variant : variants) {
            const std::optional<Outcome> outcome = outcomeOf(first, variant);
            if (!outcome || !outcome->isConvincing() ||
                (!best.empty() && outcome->score() < best.front().second.score()))
                continue;
            if (!best.empty() && outcome->score() > best.front().second.score())
                best.clear();
            best.emplace_back(variant, *outcome);
        }
        if (best.empty())
            return std::nullopt;

        const auto& [variant, outcome] = best.front();
        PipelineFit fit = {{}, {}, variant.addsFlag, {&first}, true, outcome.mended, outcome.misfits};
        for (const auto& [equal, unused] : best)
            if (variant.flag.empty() && equal.flag.empty())
                fit.levels.push_back(equal.level);
            else if (!variant.flag.empty() && !equal.flag.empty() && equal.addsFlag == variant.addsFlag &&
                     !llvm::is_contained(fit.flags, equal.flag))
                fit.flags.push_back(equal.flag);
        for (const Suspect& suspect : suspects.take_front(mostUnits).drop_front())
            confirm(fit, *suspect.unit, variant);
        return fit;
    }

private:
    /// Only the step to or from -O0 changes a function that has nothing to inline.
    std::vector<PipelineVariant> worthTrying(llvm::ArrayRef<Suspect> suspects) const {
        const Suspect& first = suspects.front();
        std::size_t leaves = 0;
        std::size_t misfits = 0;
        std::size_t instructions = 0;
        for (const Suspect& suspect : suspects) {
            instructions += suspect.instructions;
            leaves += suspect.leaves;
            misfits += suspect.misfits;
        }
        const bool isSmall = first.instructions <= smallUnit;
        std::vector<PipelineVariant> variants =
            toolchainOf(first.unit->source.driver)
                .variantsOf(*first.unit, functionsWithoutRecord(*first.unit, hashes_));
        if (countOnlyInlinedRecords(match_) > 0 || first.unit->source.optLevel == "0")
            return variants;
        if (instructions > smallUnit && hasRenames(match_))
            return {};
        if (leaves > 0 || (!isSmall && misfits < 3))
            std::erase_if(variants, [isSmall](const PipelineVariant& variant) {
                return !isSmall || variant.level != "0";
            });
        return variants;
    }

    void confirm(PipelineFit& fit, const Unit& unit, const PipelineVariant& variant) {
        const std::optional<Outcome> outcome = outcomeOf(unit, variant);
        if (!outcome || !outcome->isConvincing()) {
            fit.holdsEverywhere = false;
            return;
        }
        fit.units.push_back(&unit);
        fit.mended += outcome->mended;
        fit.misfits += outcome->misfits;
    }

    /// None if the unit does not compile that way.
    std::optional<Outcome> outcomeOf(const Unit& unit, const PipelineVariant& variant) {
        const std::optional<std::shared_ptr<const Program>> tried = llvm::expectedToOptional(
            loadProgram({.units = {toolchainOf(unit.source.driver).withVariant(unit.source, variant)}},
                        Stage::Instr, options_, job_));
        if (!tried || (*tried)->units().empty())
            return std::nullopt;
        return Outcome(unit, *(*tried)->units().front(), hashes_);
    }

    const Match& match_;
    const Hashes& hashes_;
    CodeOptions options_;
    Job& job_;
};

} // namespace

std::optional<PipelineFit> tryOtherPipelines(const Match& match, const Program* baseline,
                                             const CodeOptions& options, Job& job) {
    const auto mismatches = [](const std::shared_ptr<const FunctionMatch>& function) {
        return function->mismatch == Mismatch::Hash && !function->code.unit->isFromSnapshot;
    };
    if (!followsPreInlining(match) || match.profile->instr->isCoverage ||
        llvm::none_of(match.functions, mismatches))
        return std::nullopt;
    const Hashes hashes(*match.profile->instr->records);
    const std::vector<Suspect> suspects = suspectsIn(match, hashes);
    if (suspects.empty() || (baseline && hasSameFlags(*suspects.front().unit, *baseline)))
        return std::nullopt;
    return Trial(match, hashes, options, job).run(suspects);
}

} // namespace pgolens
