#include "core/jobs/HintWarnings.h"

#include "core/jobs/LoaderInputs.h"
#include "core/load/FactCache.h"
#include "core/match/sample/SampleFlow.h"
#include "core/support/Json.h"
#include "core/support/Worker.h"

#include <llvm/Support/FormatVariadic.h>

namespace pgolens {
namespace {

namespace json = llvm::json;
using Warnings = std::vector<HintWarning>;

constexpr std::chrono::minutes timeLimit(10);

std::vector<const Unit*> unitsToCheck(const Match& match) {
    llvm::DenseSet<Name> hinted;
    for (const std::shared_ptr<const FunctionMatch>& function : match.functions)
        if (function->code && function->state != State::Unprofiled && hasHints(*function->code))
            hinted.insert(function->code->name);
    const auto isHinted = [&](const Function& function) { return hinted.contains(function.name); };
    const auto isTooLarge = [](const Function& function) {
        return function.blocks.size() > mostInferredBlocks;
    };
    std::vector<const Unit*> units;
    for (const std::shared_ptr<const Unit>& unit : match.program->units())
        if (!unit->isFromSnapshot && llvm::any_of(unit->functions, isHinted) &&
            llvm::none_of(unit->functions, isTooLarge))
            units.push_back(unit.get());
    return units;
}

/// None if they are malformed.
std::optional<Warnings> warningsIn(const json::Value& list) {
    if (!list.getAsArray())
        return std::nullopt;
    Warnings warnings;
    for (const json::Value& item : *list.getAsArray()) {
        json::Path::Root root;
        json::ObjectMapper fields(item, root);
        bool isSound = bool(fields);
        const auto name = [&](llvm::StringLiteral key) {
            std::string text;
            isSound = isSound && fields.map(key, text);
            return Name(text);
        };
        const auto number = [&](llvm::StringLiteral key) {
            std::uint64_t value = 0;
            isSound = isSound && fields.map(key, value);
            return value;
        };
        const auto small = [&](llvm::StringLiteral key) { return static_cast<std::uint32_t>(number(key)); };
        const HintWarning& warning = warnings.emplace_back(
            HintWarning{name("owner"),
                        name("host"),
                        {name("file"), small("line"), small("line_offset"), small("column")},
                        number("right"),
                        number("executions"),
                        llvm::BranchProbability::getRaw(small("promised"))});
        if (!isSound || warning.right > warning.executions)
            return std::nullopt;
    }
    return warnings;
}

class HintLoader {
public:
    HintLoader(const Match& match, const Inputs& inputs)
        : profileKey_(digestOf(*match.profile, match.kind) + match.profile->format),
          remapFile_(inputs.profileOptions.remapFile) {
        if (inputs.codeOptions.useCache)
            cache_.emplace();
    }

    std::optional<Warnings> cached(const Unit& unit, Stage stage) {
        const std::optional<CacheEntry> entry = cache_ ? cache_->find(keyOf(unit), stage) : std::nullopt;
        const std::optional<json::Value> list =
            entry ? llvm::expectedToOptional(parseJson(entry->facts)) : std::nullopt;
        return list ? warningsIn(*list) : std::nullopt;
    }

    std::optional<Warnings> load(const Unit& unit, Stage stage, const LoaderFiles& files, const Job& job) {
        std::optional<WorkerReply> reply = llvm::expectedToOptional(runWorker(
            {"hints", unit.source.path, toMessage(UnitRequest{unit.source, files}), timeLimit}, job));
        if (!reply)
            return std::nullopt;
        std::vector<std::string> dependencies = byteListIn(reply->result, "dependencies");
        if (!remapFile_.empty())
            dependencies.push_back(absolutePath(remapFile_));
        const json::Value& list = reply->result["warnings"];
        if (cache_)
            cache_->store(keyOf(unit), stage, unit.name, std::move(dependencies), llvm::formatv("{0}", list));
        return warningsIn(list);
    }

private:
    /// Keeps these entries apart from the unit's facts, and from those of other profiles.
    UnitSource keyOf(const Unit& unit) const {
        UnitSource source = unit.source;
        source.llvmOptions.insert(source.llvmOptions.end(),
                                  {"hints", profileKey_, remapFile_.empty() ? "" : absolutePath(remapFile_)});
        return source;
    }

    std::string profileKey_;
    std::string remapFile_;
    std::optional<FactCache> cache_;
};

HintWarnings gather(llvm::ArrayRef<const Unit*> units, llvm::ArrayRef<std::optional<Warnings>> results) {
    HintWarnings all;
    // Each unit with a copy of an inline function warns of the same samples again.
    std::map<std::tuple<Name, Name, std::uint32_t, std::uint32_t>, const Unit*> firstUnits;
    for (const auto [unit, warnings] : llvm::zip(units, results)) {
        if (!warnings)
            continue;
        all.units.insert(unit);
        for (const HintWarning& warning : *warnings) {
            const Position& place = warning.position;
            if (firstUnits.try_emplace({warning.host, place.file, place.line, place.column}, unit)
                    .first->second == unit)
                all.warnings.push_back(warning);
        }
    }
    return all;
}

} // namespace

Expected<HintWarnings> loadHintWarnings(const Match& match, const Inputs& inputs, Job& job) {
    if (!isSampleKind(match.kind) || !match.program)
        return HintWarnings();
    const std::vector<const Unit*> units = unitsToCheck(match);
    if (units.empty())
        return HintWarnings();
    const Stage stage = match.program->stage();
    HintLoader loader(match, inputs);
    std::vector<std::optional<Warnings>> results(units.size());
    job.forEach(units.size(),
                [&](std::size_t index) { results[index] = loader.cached(*units[index], stage); });

    if (llvm::any_of(results, std::logical_not())) {
        const ProfileLayer layer{match.profile, match.kind, match.profile->path};
        Expected<LoaderInputs> prepared =
            LoaderInputs::prepare(layer, match.options, inputs.profileOptions.remapFile, job);
        if (!prepared)
            return prepared.takeError();
        job.forEach("Checking branch hints", units.size(), [&](std::size_t index) {
            if (!results[index])
                results[index] = loader.load(*units[index], stage, prepared->files(), job);
        });
    }
    if (Error error = job.checkCancelled())
        return error;
    return gather(units, results);
}

} // namespace pgolens
