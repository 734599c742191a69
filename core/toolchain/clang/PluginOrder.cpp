#include "core/toolchain/clang/PluginOrder.h"

#include "core/program/UnitSourceJson.h"
#include "core/support/Files.h"
#include "core/support/Json.h"
#include "core/support/Worker.h"

#include <llvm/Support/FormatVariadic.h>

namespace pgolens {
namespace {

std::string orderIn(llvm::StringRef folder) {
    return joinPath(folder, "order");
}

} // namespace

std::set<Stage> stagesRunBy(const FrontEndJob& job) {
    const std::string made = job.valueOf("-fprofile-instrument=");
    const std::string used = job.valueOf("-fprofile-instrument-use=");
    if (made == "clang")
        return {Stage::FrontEnd};
    if (made == "llvm")
        return {Stage::Instr};
    if (isAnyOf(used, {"llvm", "csllvm"})) {
        // A link is given the profile, and comes to the CS loader whether or not there is such a layer.
        if (made == "csllvm" || used == "csllvm" || !job.lto().empty())
            return {Stage::Instr, Stage::CsInstr};
        return {Stage::Instr};
    }
    if (job.has({"-fprofile-sample-use=*"}))
        return {job.has({"-fpseudo-probe-for-profiling"}) ? Stage::Probes : Stage::Lines};
    // After another profile, MemProf's loader would meet other code than that of its stage.
    if (job.has({"-fmemory-profile-use=*"}) && made.empty() && used.empty())
        return {Stage::Instr};
    return {};
}

Error writeOrder(const PluginOrder& order, llvm::StringRef folder) {
    llvm::json::Array stages;
    for (const Stage stage : order.stages)
        stages.push_back(stageName(stage));
    const llvm::json::Value fields =
        llvm::json::Object{{"job", escapeByteList(order.job.command({}))}, {"stages", std::move(stages)}};
    return writeFile(orderIn(folder), llvm::formatv("{0}", fields).str());
}

Expected<PluginOrder> readOrder(llvm::StringRef folder) {
    Expected<std::unique_ptr<llvm::MemoryBuffer>> text = readFile(orderIn(folder));
    if (!text)
        return text.takeError();
    Expected<llvm::json::Object> fields = parseWorkerMessage((*text)->getBuffer());
    if (!fields)
        return fields.takeError();
    std::optional<FrontEndJob> job = FrontEndJob::parse(byteListIn(*fields, "job"));
    if (!job)
        return fileProblem(orderIn(folder), "it names no compilation");
    PluginOrder order{std::move(*job)};
    for (const std::string& name : byteListIn(*fields, "stages"))
        if (const std::optional<Stage> stage = parseStage(name))
            order.stages.insert(*stage);
    return order;
}

std::string orderedSnapshotIn(llvm::StringRef folder) {
    return joinPath(folder, "unit.pgosnap");
}

} // namespace pgolens
