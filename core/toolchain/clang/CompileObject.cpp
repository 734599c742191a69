#include "core/toolchain/clang/CompileObject.h"

#include "core/support/Files.h"
#include "core/toolchain/Programs.h"
#include "core/toolchain/clang/Driver.h"
#include "core/toolchain/clang/StageJob.h"

#include <llvm/Support/FileSystem.h>

namespace pgolens {
namespace {

Expected<CompilerOutputs> compile(const UnitSource& source, const BuildProfile& profile,
                                  llvm::StringRef passes, const std::string& folder) {
    if (const std::error_code failure = llvm::sys::fs::set_current_path(source.directory))
        return problem("cannot enter its command's folder " + source.directory + ": " + failure.message());
    Expected<ClangDriver> driver = ClangDriver::create(source.command, source.directory);
    if (!driver)
        return driver.takeError();
    Expected<DriverPlan> plan = driver->plan();
    if (!plan)
        return plan.takeError();
    Expected<StageJob> staged = optimizedJobOf(*driver, *plan, source, profile.stage, profile.path);
    if (!staged)
        return staged.takeError();

    FrontEndJob& job = staged->job;
    job.removeOutputs();
    job.includeHeadersThemselves();
    // A link with LTO ignores the machine code of a fat object, and a threshold would hide records.
    job.remove({"-ffat-lto-objects", "-fdiagnostics-hotness-threshold=*"});
    if (!job.has({"-debug-info-kind=*"}))
        job.add({"-debug-info-kind=line-tables-only"});
    if (!profile.remapping.empty())
        job.add({"-fprofile-remapping-file=" + profile.remapping});
    for (const std::string& option : source.llvmOptions)
        job.add({"-mllvm", option});

    const bool hasLto = !job.lto().empty();
    const std::string output = joinPath(folder, "unit.o");
    const std::string rule = joinPath(folder, "unit.d");
    CompilerOutputs outputs = {hasLto ? "" : output, joinPath(folder, "unit.yaml")};
    job.add({"-w", "-fno-temp-file", "-fmodules-cache-path=" + joinPath(folder, "modules"),
             hasLto ? "-emit-llvm-bc" : "-emit-obj", "-o", output});
    // YAML is the one format of records that is the same in all releases.
    job.add({"-opt-record-file", outputs.records, "-opt-record-format", "yaml", "-opt-record-passes",
             passes.str(), "-fdiagnostics-show-hotness"});
    job.add({"-dependency-file", rule, "-MT", "unit", "-sys-header-deps", "-module-file-deps"});

    Expected<ProcessResult> result = runTool(job.command({}));
    if (result && !result->failure.empty() && dropAddedUniqueNames(*staged))
        result = runTool(job.command({}));
    if (!result)
        return result.takeError();
    if (!result->failure.empty())
        return problem("it does not compile: " + causeOf(*result));
    outputs.dependencies = includedFiles(rule, folder);
    return outputs;
}

} // namespace

Expected<CompilerOutputs> compileObject(const UnitSource& source, const BuildProfile& profile,
                                        llvm::StringRef passes, const std::string& folder) {
    Expected<CompilerOutputs> outputs = compile(source, profile, passes, folder);
    if (!outputs)
        return fileProblem(source.path, llvm::toString(outputs.takeError()));
    return outputs;
}

} // namespace pgolens
