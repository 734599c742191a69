#include "core/jobs/ImpactJob.h"

#include "core/impact/AffectedUnits.h"
#include "core/impact/BuildComparison.h"
#include "core/jobs/CompilerLimits.h"
#include "core/jobs/ProfiledBuild.h"
#include "core/jobs/RepairJob.h"
#include "core/load/ProfileFiles.h"
#include "core/report/Explanation.h"
#include "core/support/Format.h"

#include <llvm/Support/FormatVariadic.h>

namespace pgolens {
namespace {

/// Empty if the unit can be compiled.
llvm::StringRef obstacleIn(const Unit& unit) {
    if (unit.isFromSnapshot)
        return "a snapshot holds no compile commands; give the compile database";
    switch (unit.source.driver) {
    case Driver::Clang:
        return {};
    case Driver::None:
        return "bare IR does not say how the build compiles it; give the compile database";
    case Driver::Cargo:
    case Driver::Rustc:
        return "pgolens measures only builds with clang, and not yet those of Cargo";
    }
    llvm_unreachable("unknown driver");
}

Expected<std::shared_ptr<const Profile>> loadOther(const std::string& path, const Match& given,
                                                   ProfileOptions options, Job& job) {
    options.kind.reset();
    Expected<std::shared_ptr<const Profile>> other = loadProfile(path, options, job);
    if (other && (!llvm::is_contained((*other)->kinds(), given.kind) ||
                  stageFor(**other, given.kind) != given.program->stage()))
        return fileProblem(path,
                           "it holds " + describeContent(**other) +
                               ", which a build cannot take in place of " + given.profile->path,
                           "wrong-kind");
    return other;
}

Expected<std::shared_ptr<const Profile>> repairFor(Impact& impact, const Analysis& analysis,
                                                   const Inputs& inputs, const Decisions& decisions,
                                                   Job& job) {
    if (Error error = checkCompilerTakesRepair(analysis.match()))
        return error;
    Expected<RepairedProfile> repaired = previewRepair({analysis}, inputs, decisions, job);
    if (!repaired)
        return repaired.takeError();
    llvm::append_range(impact.notes, repaired->notes);
    if (analysis.match().repair.estimated > 0)
        impact.notes.push_back(describeEstimates(analysis.match()));
    const Weights& weights = analysis.match().weights;
    if (const std::uint64_t lost = llvm::SaturatingAdd(weights[State::Stale], weights[State::Orphan]))
        impact.notes.push_back(
            formatPercent(shareOf(lost, weights.total())) +
            " of the weight stays lost after repair, and only a fresh profile can show what "
            "that costs.");
    return std::make_shared<const Profile>(std::move(repaired->profile));
}

/// Notes what it leaves out.
std::vector<const Unit*> chooseUnits(Impact& impact, const Match& before, const Match& after, bool takesAll) {
    const std::vector<std::shared_ptr<const Unit>>& all = before.program->units();
    // The CS layer describes code after inlining, of which these matches know nothing.
    takesAll = takesAll || digestOf(*before.profile, ProfileKind::CsInstr) !=
                               digestOf(*after.profile, ProfileKind::CsInstr);
    std::vector<const Unit*> units;
    if (takesAll)
        llvm::append_range(units, llvm::map_range(all, [](const auto& unit) { return unit.get(); }));
    else
        units = affectedUnits(before, after);
    if (const std::size_t others = all.size() - units.size(); others != 0 && !units.empty())
        impact.notes.push_back(llvm::formatv(
            "Not compiled: {0}, whose counts are the same in both profiles. The thresholds for hot and cold "
            "depend on the whole profile, so a few decisions may differ there too.",
            formatAmount(others, "unit")));

    std::map<llvm::StringRef, std::size_t> obstacles;
    std::erase_if(units, [&obstacles](const Unit* unit) {
        const llvm::StringRef obstacle = obstacleIn(*unit);
        return !obstacle.empty() && ++obstacles[obstacle] != 0;
    });
    for (const auto& [obstacle, count] : obstacles)
        impact.notes.push_back(
            llvm::formatv("Not seen: {0}, since {1}.", formatAmount(count, "affected unit"), obstacle));
    const std::size_t withLto =
        llvm::count_if(units, [](const Unit* unit) { return !unit->source.lto.empty(); });
    if (withLto != 0)
        impact.notes.push_back(llvm::formatv("Not seen: what the link decides for {0} with LTO. It inlines "
                                             "and promotes further, optimises loops and "
                                             "makes the machine code, so there are only the decisions of the "
                                             "compile step, and no sizes, sections or "
                                             "assembly.",
                                             formatAmount(withLto, "unit")));
    impact.isPartial = !obstacles.empty() || withLto != 0;
    return units;
}

/// The two compilations of one unit. They may run at once, and the later one compares them.
struct UnitPair {
    BeforeAndAfter<CompiledUnit> builds;
    BeforeAndAfter<std::string> errors;
    std::atomic<int> finished = 0;
    std::vector<FunctionImpact> functions;
    BeforeAndAfter<std::string> objects;
};

Error keepObjects(UnitPair& pair, const std::string& stem) {
    pair.objects = {stem + "-before.o", stem + "-after.o"};
    if (Error error = writeFile(pair.objects.before, pair.builds.before.object))
        return error;
    return writeFile(pair.objects.after, pair.builds.after.object);
}

/// Fills in the functions, not yet ranked, the objects and the failures.
Error compileAndCompare(Impact& impact, llvm::ArrayRef<const Unit*> units, const Match& before,
                        const Match& after, const Inputs& inputs, Job& job) {
    BeforeAndAfter<std::unique_ptr<ProfiledBuild>> builds;
    if (Error error = ProfiledBuild::create(before, inputs, job).moveInto(builds.before))
        return error;
    if (Error error = ProfiledBuild::create(after, inputs, job).moveInto(builds.after))
        return error;
    const BeforeAndAfter<CountScale> scales = {CountScale(before), CountScale(after)};
    std::vector<UnitPair> pairs(units.size());
    job.forEach("Compiling with both profiles", 2 * units.size(), [&](std::size_t task) {
        const std::size_t index = task / 2;
        UnitPair& pair = pairs[index];
        const auto side = [task](auto& both) -> auto& { return task % 2 == 0 ? both.before : both.after; };
        side(pair.errors) =
            llvm::toString(side(builds)->compile(*units[index], job).moveInto(side(pair.builds)));
        if (++pair.finished < 2)
            return;
        if (pair.errors.before.empty() && pair.errors.after.empty())
            pair.functions = compareBuilds(*units[index], pair.builds, scales);
        if (impact.folder && !pair.functions.empty() && !pair.builds.after.object.empty())
            pair.errors.after = llvm::toString(keepObjects(pair, impact.folder->file(std::to_string(index))));
        pair.builds = {};
    });
    for (auto [unit, pair] : llvm::zip_equal(units, pairs)) {
        if (const std::string& error = pair.errors.before.empty() ? pair.errors.after : pair.errors.before;
            !error.empty()) {
            impact.failedUnits.push_back({unit->source.path, error});
            continue;
        }
        ++impact.compiledUnits;
        std::ranges::move(pair.functions, std::back_inserter(impact.functions));
        if (!pair.objects.after.empty())
            impact.objects[unit] = std::move(pair.objects);
    }
    return job.checkCancelled();
}

} // namespace

std::string whyNoImpact(const Match& match) {
    if (match.traits().weighsAllocations)
        return "a MemProf profile gives hints to allocations, and does not steer inlining, loops or sections";
    if (match.traits().earlierLayer)
        return "a build takes the CS layer only together with the first, whose impact covers both";
    if (const llvm::StringRef reason = whyNotMatchable(match); !reason.empty())
        return reason.str();
    if (!match.program || match.program->units().empty())
        return "there is no code to compile; give the compile database";
    const auto canBeCompiled = [](const std::shared_ptr<const Unit>& unit) {
        return obstacleIn(*unit).empty();
    };
    return llvm::any_of(match.program->units(), canBeCompiled)
               ? ""
               : obstacleIn(*match.program->units().front()).str();
}

Expected<Impact> measureImpact(const Analysis& analysis, const Inputs& inputs, const Decisions& decisions,
                               const ImpactRequest& request, Job& job) {
    const Match& given = analysis.match();
    if (const std::string obstacle = whyNoImpact(given); !obstacle.empty())
        return fileProblem(given.profile->path, "its impact cannot be measured: " + obstacle);
    Impact impact = {.given = analysis.recovery->match,
                     .against = request.against,
                     .failedUnits = given.program->failedUnits()};
    Expected<std::shared_ptr<const Profile>> other =
        request.against.empty() ? repairFor(impact, analysis, inputs, decisions, job)
                                : loadOther(request.against, given, inputs.profileOptions, job);
    if (!other)
        return other.takeError();
    job.report({"Finding the affected units"});
    // `given` has the repaired counts, and not those that the compiler takes.
    const Match before = matchProfile(given.profile, given.kind, given.program, given.options, job);
    const Match after = matchProfile(*other, given.kind, given.program, given.options, job);
    if (Error error = job.checkCancelled())
        return error;
    if (request.keepsObjects) {
        Expected<TemporaryFolder> folder = TemporaryFolder::create();
        if (!folder)
            return folder.takeError();
        impact.folder = std::make_shared<const TemporaryFolder>(std::move(*folder));
    }
    const std::vector<const Unit*> units = chooseUnits(impact, before, after, request.compilesAllUnits);
    if (Error error =
            units.empty() ? Error::success() : compileAndCompare(impact, units, before, after, inputs, job))
        return error;
    impact.functions = rankFunctions(std::move(impact.functions), given, after);
    if (!impact.failedUnits.empty()) {
        impact.isPartial = true;
        impact.notes.push_back("Not seen: " + formatAmount(impact.failedUnits.size(), "unit") +
                               " that failed.");
    }
    return impact;
}

} // namespace pgolens
