#include "core/load/CodeLoader.h"

#include "core/load/Extraction.h"
#include "core/load/UnitFilter.h"
#include "core/load/revision/UnitCommits.h"
#include "core/program/Snapshot.h"
#include "core/support/Outputs.h"

namespace pgolens {
namespace {

Expected<std::vector<SnapshotFile>> openSnapshots(llvm::ArrayRef<std::string> paths) {
    std::vector<SnapshotFile> snapshots(paths.size());
    for (const auto [path, snapshot] : llvm::zip_equal(paths, snapshots))
        if (Error error = SnapshotFile::open(path).moveInto(snapshot))
            return error;
    return snapshots;
}

Error lacksStage(const SnapshotFile& snapshot, Stage stage) {
    const auto refuse = [&](llvm::StringRef kinds, llvm::StringRef how) {
        return fileProblem(snapshot.path(), "this snapshot has no facts for " + kinds +
                                                "; make it again by pgolens snapshot, " + how);
    };
    switch (stage) {
    case Stage::Instr:
        return refuse("instrumentation and MemProf profiles", "without --kind");
    case Stage::Lines:
        return refuse("line-based sample profiles", "without --kind");
    case Stage::Probes:
        return refuse("probe-based sample profiles", "without --kind");
    case Stage::FrontEnd:
        return refuse("front-end profiles", "with -p and the profile");
    case Stage::CsInstr:
        return refuse("the CS layer", "with -p and the profile");
    }
    llvm_unreachable("unknown stage");
}

/// The snapshots' units at `stage`, each once, in an order that does not depend on that of the snapshots.
Expected<Units> readSnapshots(llvm::ArrayRef<SnapshotFile> snapshots, Stage stage, const UnitFilter& filter,
                              const Job& job) {
    std::vector<Units> byFile(snapshots.size());
    std::vector<std::string> errors(snapshots.size());
    // Many files keep all cores busy by themselves.
    const bool areMany = snapshots.size() > job.parallelism();
    const Job alone(1);
    (areMany ? job : alone).forEach(snapshots.size(), [&](std::size_t index) {
        const SnapshotFile& snapshot = snapshots[index];
        if (!snapshot.stages().contains(stage))
            return;
        std::vector<Unit> units;
        errors[index] = llvm::toString(snapshot
                                           .unitsAt(stage, areMany ? alone : job,
                                                    [&](llvm::StringRef name) { return filter.takes(name); })
                                           .moveInto(units));
        for (Unit& unit : units) {
            unit.isFromSnapshot = true;
            unit.source.path = snapshot.path();
            byFile[index].push_back(std::make_shared<const Unit>(std::move(unit)));
        }
    });
    Units units;
    for (const auto [error, some] : llvm::zip_equal(errors, byFile)) {
        if (!error.empty())
            return problem(error);
        std::ranges::move(some, std::back_inserter(units));
    }
    sortUnits(units);
    return units;
}

Expected<Snapshot> joinSnapshots(llvm::ArrayRef<std::string> paths, llvm::ArrayRef<Stage> stages,
                                 Purpose purpose, const CodeOptions& options, const Job& job) {
    Expected<std::vector<SnapshotFile>> snapshots = openSnapshots(paths);
    if (!snapshots)
        return snapshots.takeError();
    Expected<UnitFilter> filter = UnitFilter::create(options.include, options.exclude);
    if (!filter)
        return filter.takeError();
    Snapshot joined;
    for (const SnapshotFile& snapshot : *snapshots) {
        for (const Stage stage : stages)
            if (!snapshot.stages().contains(stage) && !holdsOnlyLink(snapshot.stages()))
                return lacksStage(snapshot, stage);
        joined.profileDigests.insert(snapshot.profileDigests().begin(), snapshot.profileDigests().end());
    }
    for (const Stage stage : stages) {
        Units& units = joined.units[stage];
        if (Error error = readSnapshots(*snapshots, stage, *filter, job).moveInto(units))
            return error;
        if (Error error = purpose == Purpose::Matching ? decodeBodies(units, job) : Error::success())
            return error;
    }
    return joined;
}

struct LoadedCode {
    Snapshot facts;
    std::vector<FailedUnit> failedUnits;
};

Expected<LoadedCode> load(const CodeList& listed, llvm::ArrayRef<Stage> stages, Purpose purpose,
                          const CodeOptions& options, Job& job) {
    LoadedCode loaded;
    if (Error error = joinSnapshots(listed.snapshots, stages, purpose, options, job).moveInto(loaded.facts))
        return error;
    CodeList code;
    if (Error error = runWholeBuilds(listed, options, job).moveInto(code))
        return error;
    loaded.failedUnits = code.failedUnits;
    std::vector<ExtractedUnit> extracted = extractUnits(code, stages, purpose, options, job);
    if (Error error = job.checkCancelled())
        return error;
    for (ExtractedUnit& result : extracted)
        if (result.unit)
            loaded.facts.units[result.stage].push_back(std::move(result.unit));
        else if (loaded.failedUnits.empty() || loaded.failedUnits.back().error != result.error)
            loaded.failedUnits.push_back({result.source->path, result.error});
    return loaded;
}

} // namespace

Expected<std::shared_ptr<const Program>> loadProgram(const CodeList& code, Stage stage,
                                                     const CodeOptions& options, Job& job) {
    Expected<LoadedCode> loaded = load(
        code, stage, options.decodesOnDemand ? Purpose::MatchingOnDemand : Purpose::Matching, options, job);
    if (!loaded)
        return loaded.takeError();
    const std::set<std::string>& digests = loaded->facts.profileDigests;
    return std::make_shared<const Program>(stage, std::move(loaded->facts.units[stage]),
                                           std::move(loaded->failedUnits),
                                           std::vector(digests.begin(), digests.end()));
}

Error saveSnapshot(llvm::ArrayRef<std::shared_ptr<const Program>> programs,
                   llvm::ArrayRef<std::string> profileDigests, const std::string& path) {
    OutputGroup outputs;
    if (Error error = saveSnapshot(programs, profileDigests, path, outputs))
        return error;
    return outputs.commit();
}

Error saveSnapshot(llvm::ArrayRef<std::shared_ptr<const Program>> programs,
                   llvm::ArrayRef<std::string> profileDigests, const std::string& path,
                   OutputGroup& outputs) {
    UnitCommits commits;
    Snapshot snapshot{.profileDigests = {profileDigests.begin(), profileDigests.end()}};
    for (const std::shared_ptr<const Program>& program : programs) {
        Units& units = snapshot.units[program->stage()];
        for (const std::shared_ptr<const Unit>& unit : program->units()) {
            Unit committed = *unit;
            committed.commit = commits.of(*unit);
            units.push_back(std::make_shared<const Unit>(std::move(committed)));
        }
    }
    return outputs.add(path, [&snapshot](llvm::raw_ostream& out) {
        writeSnapshot(snapshot, out, Job());
        return Error::success();
    });
}

Expected<std::vector<std::set<Stage>>> stagesOfSnapshots(const CodeList& code) {
    Expected<std::vector<SnapshotFile>> snapshots = openSnapshots(code.snapshots);
    if (!snapshots)
        return snapshots.takeError();
    std::vector<std::set<Stage>> stages;
    for (const SnapshotFile& snapshot : *snapshots)
        stages.push_back(snapshot.stages());
    return stages;
}

bool holdsOnlyLink(const std::set<Stage>& stages) {
    return stages == std::set{Stage::CsInstr};
}

Expected<std::vector<FailedUnit>> snapshotCode(const CodeList& code, const std::set<Stage>& stages,
                                               llvm::ArrayRef<std::string> profileDigests,
                                               const std::string& path, const CodeOptions& options,
                                               Job& job) {
    Expected<LoadedCode> loaded = load(code, llvm::to_vector(stages), Purpose::Saving, options, job);
    if (!loaded)
        return loaded.takeError();
    if (!loaded->failedUnits.empty())
        return std::move(loaded->failedUnits);
    loaded->facts.profileDigests.insert(profileDigests.begin(), profileDigests.end());
    if (Error error = writeSnapshot(loaded->facts, path, job))
        return error;
    return std::vector<FailedUnit>();
}

} // namespace pgolens
