#include "core/load/Extraction.h"

#include "core/load/LoadWatcher.h"
#include "core/load/UnitCache.h"
#include "core/load/revision/UnitCommits.h"
#include "core/program/UnitSourceJson.h"
#include "core/support/Files.h"
#include "core/support/Json.h"
#include "core/support/Outputs.h"
#include "core/support/Worker.h"
#include "core/toolchain/ThinLink.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/Support/FileSystem.h>

namespace pgolens {
namespace {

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
auto placeInBuild(const UnitSource& source) {
    return std::tuple(source.path, source.directory, source.command);
}

class Extraction {
public:
    Extraction(const CodeList& code, llvm::ArrayRef<Stage> stages, Purpose purpose,
               const CodeOptions& options, Job& job)
        : sources_(code.units), purpose_(purpose), options_(options), job_(job) {
        if (options.useCache)
            cache_.emplace(job);
        std::map<decltype(placeInBuild({})), std::shared_ptr<const Unit>> known;
        for (const std::shared_ptr<const Unit>& unit : code.known)
            known[placeInBuild(unit->source)] = unit;
        for (const UnitSource& source : sources_)
            for (const Stage stage : stages)
                if (serves(source, stage)) {
                    const auto found = known.empty() ? known.end() : known.find(placeInBuild(source));
                    results_.push_back({stage, &source, found == known.end() ? nullptr : found->second});
                }
        hits_.resize(results_.size());
    }

    std::vector<ExtractedUnit> run() {
        job_.report({activity, 0, results_.size()});
        if (cache_)
            job_.forEach(results_.size(), [this](std::size_t index) {
                if (!results_[index].unit)
                    hits_[index] = cache_->find(sourceFor(results_[index]), results_[index].stage);
            });
        const std::vector<Task> tasks = plan();
        job_.forEach(tasks.size(), [&](std::size_t index) { perform(tasks[index]); });
        protectSources();
        if (cache_)
            cache_->finish();
        return std::move(results_);
    }

private:
    static constexpr const char* activity = "Reading code";

    /// Results of one unit that are made one after another.
    struct Task {
        llvm::SmallVector<std::size_t, 1> results;
        /// The greatest goes first.
        std::tuple<bool, std::uint64_t, std::uint64_t> rank;
    };

    UnitSource sourceFor(const ExtractedUnit& result) const {
        UnitSource source = *result.source;
        source.addsLineTables = options_.addsLineTables && !source.command.empty();
        if (result.stage != Stage::CsInstr)
            source.appliedProfile = source.appliedDigest = "";
        return source;
    }

    bool isMissing(std::size_t index) const { return !results_[index].unit && !hits_[index]; }

    std::vector<Task> plan() const {
        const bool isWatched =
            options_.watcher &&
            llvm::any_of(llvm::seq(results_.size()), [this](auto index) { return isMissing(index); });
        const std::vector<std::uint64_t> weights = isWatched ? options_.watcher->weightsOf(sources_, job_)
                                                             : std::vector<std::uint64_t>(sources_.size());
        // Stages can share a run of the front end only if they take turns, which must leave no core idle.
        const bool takesTurns = sources_.size() >= job_.parallelism();
        std::vector<Task> tasks;
        for (const auto [index, result] : llvm::enumerate(results_)) {
            if (takesTurns && index > 0 && results_[index - 1].source == result.source && isMissing(index) &&
                isMissing(index - 1) && result.source->driver == Driver::Clang) {
                tasks.back().results.push_back(index);
                continue;
            }
            // The largest go first, so that none is left to run alone at the end, and the cache is read while
            // a compiler runs. Someone who watches would rather see what is quick, and then what is heavy.
            tasks.push_back({{index}, {isMissing(index) != isWatched, 0, 0}});
            if (isMissing(index))
                tasks.back().rank = {!isWatched, weights[result.source - sources_.data()],
                                     sizeOf(*result.source)};
        }
        std::ranges::stable_sort(tasks, std::greater(), &Task::rank);
        return tasks;
    }

    void perform(const Task& task) {
        const std::optional<TemporaryFolder> shared =
            task.results.size() > 1 ? llvm::expectedToOptional(TemporaryFolder::create()) : std::nullopt;
        for (const std::size_t index : task.results) {
            ExtractedUnit& result = results_[index];
            if (!result.unit && !takeFromCache(index))
                result.error = llvm::toString(extract(result, shared ? shared->path() : ""));
            if (result.unit && options_.watcher)
                options_.watcher->arrived(result.stage, result.unit);
            job_.report({activity, ++done_, results_.size()});
        }
    }

    Error accept(Unit unit, std::vector<Name> inputs, ExtractedUnit& result) {
        if (Error error = purpose_ == Purpose::Matching ? decodeBodies(unit) : Error::success())
            return error;
        // The toolchain has found these out.
        const UnitSource found = std::exchange(unit.source, sourceFor(result));
        unit.source.optLevel = found.optLevel;
        unit.source.lto = found.lto;
        unit.inputs = std::move(inputs);
        if (purpose_ == Purpose::Saving)
            unit.commit = commits_.of(unit);
        result.unit = std::make_shared<const Unit>(std::move(unit));
        return Error::success();
    }

    bool takeFromCache(std::size_t index) {
        std::optional<UnitCache::Hit> hit = std::exchange(hits_[index], std::nullopt);
        std::optional<Unit> unit = hit ? cache_->read(*hit, results_[index].stage) : std::nullopt;
        return unit && !llvm::errorToBool(accept(std::move(*unit), std::move(hit->inputs), results_[index]));
    }

    Error extract(ExtractedUnit& result, const std::string& sharedFolder) {
        Expected<TemporaryFolder> folder = TemporaryFolder::create();
        if (!folder)
            return folder.takeError();
        const std::string output = folder->file("facts");
        UnitSource source = sourceFor(result);
        source.sharedFolder = sharedFolder;
        llvm::json::Object request{
            {"unit", toJson(source)}, {"stage", stageName(result.stage)}, {"output", escapeBytes(output)}};
        Expected<WorkerReply> reply =
            runWorker({"extract", source.path, std::move(request), timeLimitFor(source)}, job_);
        if (!reply)
            return reply.takeError();
        Expected<std::unique_ptr<llvm::MemoryBuffer>> packed = readFile(output);
        if (!packed)
            return packed.takeError();
        Expected<Unit> unit = openUnit((*packed)->getBuffer(), source.path);
        if (!unit)
            return unit.takeError();
        const std::vector<std::string> inputs = byteListIn(reply->result, "dependencies");
        if (Error error = accept(*unit, {inputs.begin(), inputs.end()}, result))
            return error;
        if (cache_)
            cache_->store(sourceFor(result), result.stage, *unit, inputs, (*packed)->getBuffer());
        return Error::success();
    }

    /// Each file once, since units have most of their headers in common.
    void protectSources() const {
        llvm::DenseSet<Name> seen;
        std::vector<std::string> files;
        for (const ExtractedUnit& result : results_)
            for (const Name input :
                 result.unit ? llvm::ArrayRef(result.unit->inputs) : llvm::ArrayRef<Name>())
                if (seen.insert(input).second)
                    files.push_back(input.str());
        protectInputs(files);
    }

    llvm::ArrayRef<UnitSource> sources_;
    Purpose purpose_;
    const CodeOptions& options_;
    Job& job_;
    std::vector<ExtractedUnit> results_;
    /// For each result.
    std::vector<std::optional<UnitCache::Hit>> hits_;
    std::optional<UnitCache> cache_;
    UnitCommits commits_;
    std::atomic<std::size_t> done_ = 0;
};

} // namespace

std::vector<ExtractedUnit> extractUnits(const CodeList& code, llvm::ArrayRef<Stage> stages, Purpose purpose,
                                        const CodeOptions& options, Job& job) {
    return Extraction(code, stages, purpose, options, job).run();
}

} // namespace pgolens
