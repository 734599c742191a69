#include "app/worker/Task.h"
#include "core/extract/ExtractUnit.h"
#include "core/program/UnitSourceJson.h"
#include "core/program/storage/Pack.h"
#include "core/support/Files.h"
#include "core/support/Json.h"

#include <llvm/Support/BuryPointer.h>

namespace pgolens {
namespace {

class ExtractTask : public Task {
public:
    Expected<llvm::json::Object> run(const llvm::json::Object& request) override {
        Expected<UnitSource> source = unitSourceFromJson(request.get("unit"));
        if (!source)
            return source.takeError();
        const std::optional<Stage> stage = parseStage(request.getString("stage").value_or(""));
        const std::string output = bytesIn(request, "output");
        if (!stage || output.empty())
            return problem("a worker's request names no stage or no output");

        Expected<std::unique_ptr<Replay>> replay = Replay::run(*source, *stage);
        if (!replay)
            return replay.takeError();
        std::vector<std::string> dependencies = (*replay)->compilation().dependencies;
        Expected<Unit> unit = extractUnit(**replay, &dependencies);
        if (!unit)
            return unit.takeError();
        if (Error error = writeFile(output, packUnit(*unit)))
            return error;
        llvm::json::Object result{{"dependencies", escapeByteList(dependencies)}};
        // The process is about to end, and freeing a module takes a good part of the time that reading it
        // does.
        llvm::BuryPointer(std::move(*replay));
        return result;
    }
};

const Tasks::Add<ExtractTask> registration("extract", "writes the packed facts of one unit at one stage");

} // namespace
} // namespace pgolens
