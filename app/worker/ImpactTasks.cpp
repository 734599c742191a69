#include "app/worker/Task.h"
#include "core/impact/Assembly.h"
#include "core/impact/ObjectCode.h"
#include "core/impact/OptimizationRecords.h"
#include "core/program/UnitSourceJson.h"
#include "core/support/Files.h"
#include "core/support/Json.h"
#include "core/toolchain/clang/CompileObject.h"

namespace pgolens {
namespace {

Expected<CompiledUnit> readOutputs(const CompilerOutputs& outputs) {
    CompiledUnit unit;
    Expected<std::unique_ptr<llvm::MemoryBuffer>> records = readFile(outputs.records);
    if (Error error = records ? readOptimizationRecords((*records)->getBuffer()).moveInto(unit.records)
                              : records.takeError())
        return error;
    if (outputs.object.empty())
        return unit;
    Expected<std::unique_ptr<llvm::MemoryBuffer>> object = readFile(outputs.object);
    if (!object)
        return object.takeError();
    Expected<ObjectCode> code = ObjectCode::read((*object)->getBuffer());
    if (!code)
        return code.takeError();
    unit.symbols = code->functions();
    unit.object = (*object)->getBuffer().str();
    return unit;
}

class CompileTask : public Task {
    Expected<llvm::json::Object> run(const llvm::json::Object& request) override {
        Expected<UnitSource> source = unitSourceFromJson(request.get("unit"));
        if (!source)
            return source.takeError();
        const std::optional<Stage> stage = parseStage(request.getString("stage").value_or(""));
        if (!stage || source->command.empty())
            return problem("a worker's request names no stage or no command");
        Expected<TemporaryFolder> folder = TemporaryFolder::create();
        if (!folder)
            return folder.takeError();
        Expected<CompilerOutputs> outputs =
            compileObject(*source, {bytesIn(request, "profile"), bytesIn(request, "remapping"), *stage},
                          recordedPasses, folder->path());
        if (!outputs)
            return outputs.takeError();
        Expected<CompiledUnit> unit = readOutputs(*outputs);
        if (!unit)
            return fileProblem(source->path, "what the compiler made of it cannot be read: " +
                                                 llvm::toString(unit.takeError()));
        if (Error error = writeFile(bytesIn(request, "output"), packCompiledUnit(*unit)))
            return error;
        return llvm::json::Object{{"dependencies", escapeByteList(outputs->dependencies)}};
    }
};

class DisassembleTask : public Task {
    Expected<llvm::json::Object> run(const llvm::json::Object& request) override {
        Expected<std::unique_ptr<llvm::MemoryBuffer>> object = readFile(bytesIn(request, "object"));
        if (!object)
            return object.takeError();
        Expected<llvm::json::Array> lines =
            disassemble((*object)->getBuffer(), Name(bytesIn(request, "function")));
        if (!lines)
            return lines.takeError();
        if (Error error = writeFile(bytesIn(request, "output"), [&lines](llvm::raw_ostream& out) {
                out << llvm::json::Value(std::move(*lines));
                return Error::success();
            }))
            return error;
        return llvm::json::Object();
    }
};

const Tasks::Add<CompileTask> compiling("compile", "Compiles one unit with a profile, and reads the results");
const Tasks::Add<DisassembleTask> disassembling("disassemble", "Lists one function of an object file");

} // namespace
} // namespace pgolens
