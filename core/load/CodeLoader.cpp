#include "core/load/CodeLoader.h"

#include "core/load/FactCache.h"
#include "core/load/UnitFilter.h"
#include "core/load/revision/UnitCommits.h"
#include "core/program/Snapshot.h"
#include "core/program/UnitEncoding.h"
#include "core/program/UnitSourceJson.h"
#include "core/support/Files.h"
#include "core/support/Json.h"
#include "core/support/Outputs.h"
#include "core/support/Worker.h"
#include "core/toolchain/ThinLink.h"

#include <llvm/Support/FileSystem.h>

#include <numeric>

namespace pgolens {
namespace {

/// One unit at one stage, or why it failed. A load keeps the form that it needs.
struct Facts {
    Stage stage = Stage::Instr;
    Name name;
    std::string packed;
    std::shared_ptr<const Unit> unit;
    std::string error;
    /// See `Unit::commit`.
    std::string commit;
};

enum class Form : std::uint8_t { Packed, Unpacked };

void keep(Facts& facts, Form form, Unit unit, llvm::StringRef packed) {
    facts.name = unit.name;
    facts.commit = unit.commit;
    if (form == Form::Packed)
        facts.packed = packed.str();
    else
        facts.unit = std::make_shared<const Unit>(std::move(unit));
}

std::uint64_t sizeOf(const UnitSource& source) {
    std::uint64_t size = 0;
    return llvm::sys::fs::file_size(source.path, size) ? 0 : size;
}

/// Damaged IR can send LLVM round in circles. This is some hundred times what sound IR needs.
std::chrono::seconds timeLimitFor(const UnitSource& source) {
    using namespace std::chrono_literals;
    return source.command.empty() ? 60s + std::chrono::seconds(sizeOf(source) / 10'000) : 2h;
}

/// Of a link's temporaries, one for each module serves the CS stage, and none another stage.
bool serves(const UnitSource& source, Stage stage) {
    return stage == Stage::CsInstr ? isLinkInput(source.path) || !isLinkTemporary(source.path)
                                   : !isLinkTemporary(source.path);
}

/// What tells a unit from the others of its build.
auto identityOf(const UnitSource& source) {
    return std::tuple(source.path, source.directory, source.command);
}

/// Gets the facts of units from the cache, or else from workers.
class Extraction {
public:
    Extraction(llvm::ArrayRef<UnitSource> sources, llvm::ArrayRef<Stage> stages, Form form,
               const CodeOptions& options, Job& job)
        : sources_(sources), stages_(stages), form_(form), addsLineTables_(options.addsLineTables), job_(job),
          facts_(sources.size() * stages.size()) {
        if (options.useCache)
            cache_.emplace();
    }

    void reuse(llvm::ArrayRef<std::shared_ptr<const Unit>> units) {
        for (const std::shared_ptr<const Unit>& unit : units)
            known_[identityOf(unit->source)] = unit;
    }

    /// The stages of the first unit, then those of the second, and so on.
    std::vector<Facts> run() {
        // The largest go first, so that none is left to run alone at the end.
        std::vector<std::pair<std::uint64_t, std::size_t>> order;
        for (std::size_t index = 0; index < facts_.size(); ++index)
            if (serves(sources_[index / stages_.size()], stages_[index % stages_.size()]))
                order.emplace_back(sizeOf(sources_[index / stages_.size()]), index);
        std::ranges::sort(order, std::greater());
        job_.forEach("Reading code", order.size(), [&](std::size_t position) {
            const std::size_t index = order[position].second;
            facts_[index].stage = stages_[index % stages_.size()];
            UnitSource source = sources_[index / stages_.size()];
            source.addsLineTables = addsLineTables_ && !source.command.empty();
            if (facts_[index].stage != Stage::CsInstr)
                source.appliedProfile = source.appliedDigest = "";
            if (const auto known = known_.find(identityOf(source)); known != known_.end())
                facts_[index].unit = known->second;
            else if (!takeFromCache(source, facts_[index]))
                facts_[index].error = llvm::toString(extract(source, facts_[index]));
        });
        if (hasStored_)
            cache_->prune();
        return std::move(facts_);
    }

private:
    Error accept(const UnitSource& source, llvm::StringRef packed, llvm::ArrayRef<std::string> inputs,
                 Facts& facts) {
        Expected<Unit> unit = unpackUnit(packed);
        if (!unit)
            return fileProblem(source.path, llvm::toString(unit.takeError()));
        // The toolchain has found these out.
        const UnitSource found = std::exchange(unit->source, source);
        unit->source.optLevel = found.optLevel;
        unit->source.lto = found.lto;
        protectInputs(inputs);
        for (const std::string& input : inputs)
            unit->inputs.emplace_back(input);
        if (form_ == Form::Packed)
            unit->commit = commits_.of(*unit);
        keep(facts, form_, std::move(*unit), packed);
        return Error::success();
    }

    bool takeFromCache(const UnitSource& source, Facts& facts) {
        const std::optional<CacheEntry> entry = cache_ ? cache_->find(source, facts.stage) : std::nullopt;
        return entry && !llvm::errorToBool(accept(source, entry->facts, entry->dependencies, facts));
    }

    Error extract(const UnitSource& source, Facts& facts) {
        Expected<TemporaryFolder> folder = TemporaryFolder::create();
        if (!folder)
            return folder.takeError();
        const std::string output = folder->file("facts");
        llvm::json::Object request{
            {"unit", toJson(source)}, {"stage", stageName(facts.stage)}, {"output", escapeBytes(output)}};
        Expected<WorkerReply> reply =
            runWorker({"extract", source.path, std::move(request), timeLimitFor(source)}, job_);
        if (!reply)
            return reply.takeError();
        Expected<std::unique_ptr<llvm::MemoryBuffer>> packed = readFile(output);
        if (!packed)
            return packed.takeError();
        std::vector<std::string> inputs = byteListIn(reply->result, "dependencies");
        if (Error error = accept(source, (*packed)->getBuffer(), inputs, facts))
            return error;

        if (cache_) {
            cache_->store(source, facts.stage, facts.name, std::move(inputs), (*packed)->getBuffer().str());
            hasStored_ = true;
        }
        return Error::success();
    }

    llvm::ArrayRef<UnitSource> sources_;
    llvm::ArrayRef<Stage> stages_;
    Form form_;
    bool addsLineTables_;
    Job& job_;
    std::vector<Facts> facts_;
    std::map<decltype(identityOf({})), std::shared_ptr<const Unit>> known_;
    std::optional<FactCache> cache_;
    UnitCommits commits_;
    std::atomic<bool> hasStored_ = false;
};

struct OpenSnapshot {
    std::string path;
    std::unique_ptr<llvm::MemoryBuffer> bytes;
    Snapshot content;
};

Expected<std::vector<OpenSnapshot>> openSnapshots(llvm::ArrayRef<std::string> paths) {
    std::vector<OpenSnapshot> snapshots;
    for (const std::string& path : paths) {
        Expected<std::unique_ptr<llvm::MemoryBuffer>> bytes = readFile(path);
        if (!bytes)
            return bytes.takeError();
        Expected<Snapshot> content = parseSnapshot((*bytes)->getBuffer(), path);
        if (!content)
            return content.takeError();
        snapshots.push_back({path, std::move(*bytes), std::move(*content)});
    }
    return snapshots;
}

Error lacksStage(const OpenSnapshot& snapshot, Stage stage) {
    const auto refuse = [&](llvm::StringRef kinds, llvm::StringRef how) {
        return fileProblem(snapshot.path, "this snapshot has no facts for " + kinds +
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

/// The snapshots' units at `stages`, each once, in an order that does not depend on that of the snapshots.
Expected<std::vector<Facts>> readSnapshots(llvm::ArrayRef<OpenSnapshot> snapshots,
                                           llvm::ArrayRef<Stage> stages, Form form,
                                           const CodeOptions& options, Job& job) {
    Expected<UnitFilter> filter = UnitFilter::create(options.include, options.exclude);
    if (!filter)
        return filter.takeError();
    std::map<SnapshotEntry, const std::string*> origins;
    for (const OpenSnapshot& snapshot : snapshots) {
        for (const Stage stage : stages)
            if (!snapshot.content.stages.contains(stage) && !holdsOnlyLink(snapshot.content.stages))
                return lacksStage(snapshot, stage);
        for (const SnapshotEntry& entry : snapshot.content.entries)
            if (llvm::is_contained(stages, entry.stage) && filter->takes(entry.name)) {
                // Of equal facts, one commit is kept whatever the order.
                if (const auto twin = origins.find(entry);
                    twin != origins.end() && twin->first.commit < entry.commit)
                    origins.erase(twin);
                origins.try_emplace(entry, &snapshot.path);
            }
    }
    const std::vector<std::pair<SnapshotEntry, const std::string*>> entries(origins.begin(), origins.end());
    std::vector<Facts> facts(entries.size());
    job.forEach(entries.size(), [&](std::size_t index) {
        const auto& [entry, path] = entries[index];
        facts[index].stage = entry.stage;
        Expected<Unit> unit = unpackUnit(entry.facts);
        if (!unit) {
            facts[index].error =
                *path + ": this snapshot is damaged at a unit: " + llvm::toString(unit.takeError());
            return;
        }
        unit->isFromSnapshot = true;
        unit->commit = entry.commit.str();
        unit->source.path = *path;
        keep(facts[index], form, std::move(*unit), entry.facts);
    });
    for (const Facts& unit : facts)
        if (!unit.error.empty())
            return problem(unit.error);
    return facts;
}

struct LoadedCode {
    std::vector<Facts> facts;
    std::vector<FailedUnit> failedUnits;
    std::set<std::string> profileDigests;
};

Expected<LoadedCode> load(const CodeList& listed, llvm::ArrayRef<OpenSnapshot> snapshots,
                          llvm::ArrayRef<Stage> stages, Form form, const CodeOptions& options, Job& job) {
    CodeList code;
    if (Error error = runWholeBuilds(listed, options, job).moveInto(code))
        return error;
    Expected<std::vector<Facts>> saved = readSnapshots(snapshots, stages, form, options, job);
    if (!saved)
        return saved.takeError();
    LoadedCode loaded{std::move(*saved), code.failedUnits, {}};
    for (const OpenSnapshot& snapshot : snapshots)
        loaded.profileDigests.insert(snapshot.content.profileDigests.begin(),
                                     snapshot.content.profileDigests.end());

    Extraction extraction(code.units, stages, form, options, job);
    extraction.reuse(code.known);
    std::vector<Facts> extracted = extraction.run();
    if (Error error = job.checkCancelled())
        return error;
    for (auto [index, facts] : llvm::enumerate(extracted)) {
        if (!serves(code.units[index / stages.size()], stages[index % stages.size()]))
            continue;
        if (facts.error.empty())
            loaded.facts.push_back(std::move(facts));
        else if (loaded.failedUnits.empty() || loaded.failedUnits.back().error != facts.error)
            loaded.failedUnits.push_back({code.units[index / stages.size()].path, facts.error});
    }
    return loaded;
}

Error save(llvm::ArrayRef<Facts> units, Snapshot snapshot, const std::string& path, OutputGroup& outputs) {
    for (const Facts& unit : units)
        snapshot.entries.push_back({unit.stage, unit.name.text(), unit.packed, unit.commit});
    return outputs.add(path, [&snapshot](llvm::raw_ostream& out) {
        writeSnapshot(snapshot, out);
        return Error::success();
    });
}

} // namespace

Expected<std::shared_ptr<const Program>> loadProgram(const CodeList& code, Stage stage,
                                                     const CodeOptions& options, Job& job) {
    Expected<std::vector<OpenSnapshot>> snapshots = openSnapshots(code.snapshots);
    if (!snapshots)
        return snapshots.takeError();
    Expected<LoadedCode> loaded = load(code, *snapshots, stage, Form::Unpacked, options, job);
    if (!loaded)
        return loaded.takeError();
    std::vector<std::shared_ptr<const Unit>> units;
    for (Facts& facts : loaded->facts)
        units.push_back(std::move(facts.unit));
    return std::make_shared<const Program>(
        stage, std::move(units), std::move(loaded->failedUnits),
        std::vector(loaded->profileDigests.begin(), loaded->profileDigests.end()));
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
    std::vector<Facts> units;
    for (const std::shared_ptr<const Program>& program : programs) {
        snapshot.stages.insert(program->stage());
        for (const std::shared_ptr<const Unit>& unit : program->units())
            units.push_back({.stage = program->stage(),
                             .name = unit->name,
                             .packed = packUnit(*unit),
                             .commit = commits.of(*unit)});
    }
    return save(units, std::move(snapshot), path, outputs);
}

Expected<std::vector<std::set<Stage>>> stagesOfSnapshots(const CodeList& code) {
    Expected<std::vector<OpenSnapshot>> snapshots = openSnapshots(code.snapshots);
    if (!snapshots)
        return snapshots.takeError();
    std::vector<std::set<Stage>> stages;
    for (OpenSnapshot& snapshot : *snapshots)
        stages.push_back(std::move(snapshot.content.stages));
    return stages;
}

bool holdsOnlyLink(const std::set<Stage>& stages) {
    return stages == std::set{Stage::CsInstr};
}

Expected<std::vector<FailedUnit>> snapshotCode(const CodeList& code, const std::set<Stage>& stages,
                                               llvm::ArrayRef<std::string> profileDigests,
                                               const std::string& path, const CodeOptions& options,
                                               Job& job) {
    Expected<std::vector<OpenSnapshot>> snapshots = openSnapshots(code.snapshots);
    if (!snapshots)
        return snapshots.takeError();
    Expected<LoadedCode> loaded = load(code, *snapshots, llvm::to_vector(stages), Form::Packed, options, job);
    if (!loaded)
        return loaded.takeError();
    if (!loaded->failedUnits.empty())
        return std::move(loaded->failedUnits);
    loaded->profileDigests.insert(profileDigests.begin(), profileDigests.end());
    OutputGroup outputs;
    if (Error error = save(loaded->facts, {stages, loaded->profileDigests}, path, outputs))
        return error;
    if (Error error = outputs.commit())
        return error;
    return std::vector<FailedUnit>();
}

} // namespace pgolens
