#include "core/toolchain/rustc/RustcWrapper.h"

#include "core/support/Files.h"
#include "core/toolchain/Programs.h"
#include "core/toolchain/rustc/CrateRecord.h"
#include "core/toolchain/rustc/RustcCommand.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

namespace pgolens {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
using llvm::StringRef;

std::string variable(const char* name) {
    return llvm::sys::Process::GetEnv(name).value_or("");
}

/// With this process's streams and descriptors, through which rustc talks to cargo.
Expected<int> run(const Words& command) {
    const std::string program = findProgram(command.front(), {});
    const std::vector<StringRef> words(command.begin(), command.end());
    std::string failure;
    const int status = llvm::sys::ExecuteAndWait(program, words, std::nullopt, {}, 0, 0, &failure);
    if (status < 0)
        return problem(command.front() + " failed: " + failure);
    return status;
}

/// The profile may not exist yet, and instrumented build scripts would leave raw profiles behind.
void removeProfiles(RustcCommand& command) {
    command.removeSettings({"profile-generate", "profile-use", "profile-sample-use", "instrument-coverage"});
}

Error checkRelease(const Words& command) {
    // A workspace's own wrapper may stand before rustc.
    Words probe = llvm::ArrayRef(command).take_until([](StringRef word) { return word.starts_with("-"); });
    probe.emplace_back("-vV");
    Expected<ProcessResult> banner = runTool(probe);
    if (!banner)
        return banner.takeError();
    const StringRef text = banner->output;
    const StringRef release = text.split("LLVM version: ").second.take_while(llvm::isDigit);
    if (release == std::to_string(LLVM_VERSION_MAJOR))
        return Error::success();
    return problem(text.split('\n').first + " has " +
                       (release.empty() ? "no LLVM" : "LLVM " + release.str()) +
                       ", and pgolens reads only the code of a rustc with LLVM " +
                       llvm::Twine(LLVM_VERSION_MAJOR) + ", such as 1.95",
                   "compiler-differs");
}

Expected<Words> outputsOf(RustcCommand command) {
    command.add({}, "--print=file-names");
    Expected<ProcessResult> names = runTool(command.words());
    if (!names)
        return names.takeError();
    Words outputs;
    for (const StringRef name : llvm::split(StringRef(names->output).trim(), '\n'))
        outputs.push_back(absolutePath(name, absolutePath(command.valueOf("--out-dir"))));
    return outputs;
}

/// Moves the bitcode from before any pass to `folder`, and removes the other temporary files, which are ten
/// times its size.
Expected<Words> collectUnits(const RustcCommand& command, StringRef stem, StringRef folder) {
    Words units;
    std::error_code failure;
    for (fs::directory_iterator entry(command.valueOf("--out-dir"), failure), end; entry != end && !failure;
         entry.increment(failure)) {
        StringRef name = path::filename(entry->path());
        if (!name.consume_front(stem) || !name.consume_front(".") || !name.contains(".rcgu."))
            continue;
        if (!name.consume_back(".rcgu.no-opt.bc")) {
            std::ignore = fs::remove(entry->path());
            continue;
        }
        units.push_back(name.str() + ".bc");
        if (const std::error_code moved = fs::rename(entry->path(), joinPath(folder, units.back())))
            return fileProblem(entry->path(), moved.message());
    }
    if (failure)
        return fileProblem(command.valueOf("--out-dir"), failure.message());
    llvm::sort(units);
    return units;
}

CrateRecord recordOf(const RustcCommand& command) {
    CrateRecord record{.command = command.words(), .version = variable("CARGO_PKG_VERSION")};
    for (const StringRef crate : command.valuesOf("--extern"))
        if (crate.contains('='))
            record.dependencies.push_back(absolutePath(crate.split('=').second));
    // Cargo names a source by its absolute path only outside the workspace, and caps the lints of what it has
    // downloaded.
    const auto isAbsoluteSource = [](StringRef word) {
        return word.starts_with("/") && word.ends_with(".rs");
    };
    if (llvm::any_of(record.command, isAbsoluteSource) && !llvm::is_contained(record.command, "--cap-lints"))
        record.place = variable("CARGO_MANIFEST_DIR");
    return record;
}

Expected<int> compile(RustcCommand command) {
    CrateRecord record = recordOf(command);
    const std::string crate = command.valueOf("--crate-name");
    const std::string stem = crate + command.codegen("extra-filename").value_or("");
    // The crate's name is a folder of its own, for --include and --exclude.
    const std::string folder = joinPath(variable(recordsVariable), stem + "/" + crate);
    std::ignore = fs::remove_directories(folder);
    if (const std::error_code failure = fs::create_directories(folder))
        return fileProblem(folder, failure.message());
    // rustc saves nothing of a codegen unit that it can reuse.
    if (command.codegen("incremental")) {
        command.removeSettings({"incremental"});
        command.add("-C", "incremental=" + joinPath(folder, "incremental"));
    }

    removeProfiles(command);
    if (Error error = outputsOf(command).moveInto(record.outputs))
        return error;
    command.add("-C", "save-temps");
    if (isAnyOf(command.codegen("debuginfo").value_or("0"), {"0", "none"}))
        command.add("-C", "debuginfo=line-tables-only");
    // Optimisation and linking would take most of the time, and nothing needs their results.
    command.add("-C", "llvm-args=-opt-bisect-limit=0 -opt-bisect-verbose=false");
    const bool isProgram = command.valuesOf("--crate-type") == Words{"bin"};
    if (isProgram)
        command.add("-C", "linker=true");
    Expected<int> status = run(command.words());
    if (!status || *status != 0)
        return status;

    if (Error error = isProgram ? writeFile(record.outputs.front(), "") : Error::success())
        return error;
    if (Error error = collectUnits(command, stem, folder).moveInto(record.units))
        return error;
    if (Error error = writeCrateRecord(record, folder))
        return error;
    return 0;
}

} // namespace

Expected<int> wrapRustc(const Words& command) {
    const RustcCommand parsed(command);
    // Cargo and build scripts also run rustc to learn what it can do.
    const bool compilesCrate = !variable("CARGO_CRATE_NAME").empty() && parsed.codegen("metadata") &&
                               !parsed.valueOf("--out-dir").empty();
    if (!compilesCrate)
        return run(command);
    if (Error error = checkRelease(command))
        return error;
    // These run during the build, and are no part of the program.
    if (StringRef(parsed.valueOf("--crate-name")).starts_with("build_script_") ||
        parsed.valueOf("--crate-type") == "proc-macro") {
        RustcCommand tool = parsed;
        removeProfiles(tool);
        return run(tool.words());
    }
    return compile(parsed);
}

} // namespace pgolens
