#include "core/toolchain/clang/StageJob.h"

#include "core/toolchain/Programs.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/Support/FileSystem.h>

namespace pgolens {
namespace {

/// The first release whose profile flags define macros.
constexpr unsigned firstToDefineMacros = 18;
constexpr unsigned firstToNameProfileKind = 22;
/// The releases from which each kind of salvage is on by default for probe-based profiles.
constexpr unsigned firstToSalvageProbes = 18;
constexpr unsigned firstToSalvageRenames = 20;

Expected<FrontEndJob> jobFor(const UnitSource& source, const DriverPlan& plan) {
    const auto compiles = [](const FrontEndJob& job) { return job.compilesSource(); };
    for (const FrontEndJob& job : llvm::make_filter_range(plan.jobs, compiles))
        // A database may name a file by a path that only its writer could resolve.
        if (llvm::count_if(plan.jobs, compiles) == 1 || llvm::sys::fs::equivalent(job.input(), source.path))
            return job;
    return problem(plan.complaint.empty() ? "its command does not compile it as C, C++ or Objective-C"
                                          : "it does not compile: " + plan.complaint);
}

/// Drops what writes or reads a profile. How a profile is used, as by a remapping file, stays.
void removeProfiles(FrontEndJob& job) {
    job.remove({"-fprofile-instrument*", "-fprofile-continuous", "-fprofile-sample-use=*",
                "-fmemory-profile*", "-fcoverage-mapping", "-fcoverage-mcdc", "-coverage-*",
                "-ftest-coverage", "-fprofile-arcs"});
}

/// Drops what chooses the functions to instrument.
void removeTrainingFilters(FrontEndJob& job) {
    job.remove({"-fprofile-list=*", "-fprofile-function-groups=*", "-fprofile-selected-function-group=*"});
}

bool standsForTraining(const UnitSource& source, const FrontEndJob& own) {
    if (source.role == BuildRole::ByCommand)
        return !own.has({"-fprofile-instrument-use*"}) || own.has({"-fprofile-instrument=*"});
    return source.role == BuildRole::Training;
}

std::string instrumentationOf(Stage stage) {
    return stage == Stage::FrontEnd ? "clang" : stage == Stage::CsInstr ? "csllvm" : "llvm";
}

/// `kind` is as `-fprofile-instrument=` names it.
void useProfile(FrontEndJob& job, unsigned version, const std::string& kind, const std::string& path) {
    // Earlier releases tell the kind from the file.
    if (version >= firstToNameProfileKind)
        job.add({"-fprofile-instrument-use=" + kind});
    job.add({"-fprofile-instrument-use-path=" + path});
}

void setUpInstrumentation(StageJob& staged, const ClangDriver& driver, unsigned version,
                          const UnitSource& source, Stage stage) {
    FrontEndJob& job = staged.job;
    if (source.addsLineTables && !job.has({"-debug-info-kind=*"}))
        job.add({"-debug-info-kind=line-tables-only"});
    const bool isTraining = standsForTraining(source, staged.own);
    if (!isTraining)
        removeTrainingFilters(job);
    if (!source.appliedProfile.empty())
        useProfile(job, version, stage == Stage::FrontEnd ? "clang" : "llvm", source.appliedProfile);
    // A front-end profile is applied in place of its counters.
    if (stage == Stage::FrontEnd && !source.appliedProfile.empty())
        return;
    if (stage == Stage::Instr && !isTraining && version == LLVM_VERSION_MAJOR) {
        useProfile(job, version, "llvm", driver.emptyInstrProfile());
        staged.printOption = "-print-before=pgo-instr-use";
        return;
    }
    // Hashes and the order of counters differ between releases, and only instrumented IR shows them.
    job.add({"-fprofile-instrument=" + instrumentationOf(stage)});
    if (!isTraining && version >= firstToDefineMacros)
        job.add({"-U__LLVM_INSTR_PROFILE_GENERATE", "-D__LLVM_INSTR_PROFILE_USE"});
    // Later releases print the instrumentation pass under the second name.
    staged.printOption = (version == LLVM_VERSION_MAJOR ? "-print-before=" : "-print-after=") +
                         std::string("pgo-instr-gen,ctx-instr-gen");
}

/// The driver derives more from these flags than the front end would, so it is asked again.
Error setUpSampling(StageJob& staged, const ClangDriver& driver, const UnitSource& source, bool hasProbes) {
    const std::string use = "-fprofile-sample-use=" + driver.emptySampleProfile();
    Expected<DriverPlan> plan =
        driver.planWith(hasProbes ? Words{use, "-fpseudo-probe-for-profiling"} : Words{use});
    if (!plan)
        return plan.takeError();
    if (Error error = jobFor(source, *plan).moveInto(staged.job))
        return error;
    removeProfiles(staged.job);
    staged.job.add(use);
    staged.printOption = "-print-before=sample-profile";
    if (hasProbes && plan->version < firstToSalvageProbes)
        staged.olderDefaults.emplace_back("-salvage-stale-profile=false");
    if (hasProbes && plan->version < firstToSalvageRenames)
        staged.olderDefaults.emplace_back("-salvage-unused-profile=false");
    return Error::success();
}

} // namespace

Expected<StageJob> stageJobOf(const ClangDriver& driver, const DriverPlan& plan, const UnitSource& source,
                              Stage stage) {
    Expected<FrontEndJob> own = jobFor(source, plan);
    if (!own)
        return own.takeError();
    StageJob staged{*own, *own};
    removeProfiles(staged.job);
    switch (stage) {
    case Stage::Instr:
    case Stage::FrontEnd:
    case Stage::CsInstr:
        setUpInstrumentation(staged, driver, plan.version, source, stage);
        break;
    case Stage::Lines:
    case Stage::Probes:
        if (Error error = setUpSampling(staged, driver, source, stage == Stage::Probes))
            return error;
        break;
    }
    return staged;
}

Expected<StageJob> optimizedJobOf(const ClangDriver& driver, const DriverPlan& plan, const UnitSource& source,
                                  Stage stage, const std::string& profile) {
    Expected<FrontEndJob> own = jobFor(source, plan);
    if (!own)
        return own.takeError();
    StageJob staged{*own, *own};
    const bool isSampled = stage == Stage::Lines || stage == Stage::Probes;
    if (Error error =
            isSampled ? setUpSampling(staged, driver, source, stage == Stage::Probes) : Error::success())
        return error;
    removeProfiles(staged.job);
    removeTrainingFilters(staged.job);
    if (isSampled)
        staged.job.add({"-fprofile-sample-use=" + profile});
    else
        useProfile(staged.job, plan.version, instrumentationOf(stage), profile);
    return staged;
}

bool dropAddedUniqueNames(StageJob& staged) {
    const llvm::StringRef flag = "-funique-internal-linkage-names";
    if (!staged.job.has(flag) || staged.own.has(flag))
        return false;
    staged.job.remove(flag);
    return true;
}

std::vector<std::string> includedFiles(const std::string& dependencyFile, llvm::StringRef scratch) {
    std::vector<std::string> files;
    // Preprocessed source gives no rule.
    if (const auto rule = llvm::expectedToOptional(readFile(dependencyFile)))
        for (const std::string& file : prerequisitesOf((*rule)->getBuffer()))
            // Implicit modules are built anew, from headers that the rule names too.
            if (!llvm::StringRef(file).starts_with(scratch))
                files.push_back(absolutePath(file));
    return files;
}

} // namespace pgolens
