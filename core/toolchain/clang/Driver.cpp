#include "core/toolchain/clang/Driver.h"

#include "core/toolchain/Programs.h"
#include "core/toolchain/Provenance.h"
#include "core/toolchain/clang/CommandLine.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ProfileData/InstrProfWriter.h>
#include <llvm/Support/CommandLine.h>

namespace pgolens {
namespace {

using llvm::StringRef;

/// The rest of each line of `text` that starts with `label`.
std::vector<StringRef> linesAfter(StringRef label, StringRef text) {
    std::vector<StringRef> found;
    for (StringRef line : llvm::split(text, '\n'))
        if (line.consume_front(label))
            found.push_back(line);
    return found;
}

std::vector<std::string> configurationFilesIn(StringRef banner) {
    std::vector<std::string> files;
    // The driver does not name the files that these include.
    for (const StringRef file : linesAfter("Configuration file: ", banner)) {
        llvm::BumpPtrAllocator memory;
        llvm::SmallVector<const char*> ignored;
        ReadLog log(files);
        llvm::consumeError(llvm::cl::ExpansionContext(memory, llvm::cl::tokenizeConfigFile)
                               .setVFS(&log)
                               .readConfigFile(absolutePath(file), ignored));
    }
    for (const StringRef label :
         {"InstalledDir: ", "System configuration file directory: ", "User configuration file directory: "})
        for (const StringRef folder : linesAfter(label, banner))
            for (const StringRef target : linesAfter("Target: ", banner)) {
                files.push_back(absolutePath(target.str() + ".cfg", folder));
                for (const std::string mode : {"clang.cfg", "clang++.cfg", "clang-cl.cfg"})
                    files.insert(files.end(), {absolutePath(mode, folder),
                                               absolutePath(target.str() + '-' + mode, folder)});
            }
    return files;
}

DriverPlan parsePlan(const ProcessResult& output) {
    // Each job is a line of quoted words after a space.
    const StringRef banner = StringRef(output.errors).split("\n \"").first;
    DriverPlan plan{.version = clangVersionIn(banner), .configurationFiles = configurationFilesIn(banner)};
    // Older releases exit with 0 in spite of errors.
    if (!output.failure.empty() || banner.contains(": error: "))
        plan.complaint = causeOf(output);
    for (StringRef rest = StringRef(output.errors).drop_front(banner.size()); !rest.empty();) {
        const Words words = takeShellLine(rest);
        if (std::optional<FrontEndJob> job = FrontEndJob::parse(words))
            plan.jobs.push_back(std::move(*job));
        if (const auto flag = llvm::find(words, "-o"); words.end() - flag >= 2)
            plan.outputs.push_back(flag[1]);
    }
    return plan;
}

Error writeEmptyInstrProfile(const std::string& path) {
    llvm::InstrProfWriter writer;
    if (Error error = writer.mergeProfileKind(llvm::InstrProfKind::IRInstrumentation))
        return error;
    return writeFile(path, writer.writeBuffer()->getBuffer());
}

/// Another program might ignore `-###`, and overwrite the build's outputs.
bool isClang(const std::string& program) {
    if (llvm::sys::path::filename(program).contains("clang"))
        return true;
    const std::optional<ProcessResult> banner = llvm::expectedToOptional(runTool({program, "--version"}));
    return banner && clangVersionIn(banner->output) != 0;
}

} // namespace

Expected<ClangDriver> ClangDriver::create(Words command, const std::string& directory) {
    const std::string program = findProgram(command.front(), directory);
    if (program.empty())
        return problem("its compiler " + command.front() + " is not installed; --clang names another");
    // The compiler's name may be a link to ccache, whose store these runs should not fill.
    ::setenv("CCACHE_DISABLE", "1", /*overwrite=*/1);
    if (!isClang(program))
        return problem(notClang(command.front()));
    command.front() = program;
    Expected<TemporaryFolder> scratch = TemporaryFolder::create();
    if (!scratch)
        return scratch.takeError();
    ClangDriver driver(std::move(command), std::move(*scratch));
    if (Error error = writeEmptyInstrProfile(driver.emptyInstrProfile()))
        return error;
    if (Error error = writeFile(driver.emptySampleProfile(), "no_such_function:1:1\n 1: 1\n"))
        return error;
    return driver;
}

Expected<DriverPlan> ClangDriver::plan() {
    Expected<DriverPlan> asWritten = planWith({});
    if (!asWritten || asWritten->complaint.empty())
        return asWritten;
    // The last flag of a kind wins, however and wherever the first is spelled.
    for (const std::string& substitute :
         {"-fprofile-use=" + emptyInstrProfile(), "-fprofile-sample-use=" + emptySampleProfile()}) {
        Expected<DriverPlan> substituted = planWith(substitute);
        if (!substituted || substituted->complaint.empty()) {
            appendFlags(command_, substitute);
            return substituted;
        }
    }
    return problem("it does not compile: " + asWritten->complaint);
}

Expected<DriverPlan> ClangDriver::planWith(llvm::ArrayRef<std::string> flags) const {
    Words command = command_;
    command.insert(command.begin() + 1, {"-###", "-c", "-Qunused-arguments"});
    appendFlags(command, flags);
    // Even under -###, the driver removes the files of these two flags.
    appendFlags(command, "-MJ" + scratch_.file("entry.json"));
    if (!isClStyle(command))
        appendFlags(command, {"--serialize-diagnostics", scratch_.file("diagnostics")});
    Expected<ProcessResult> output = runTool(command);
    if (!output)
        return output.takeError();
    DriverPlan plan = parsePlan(*output);
    if (plan.version == 0 && plan.complaint.empty())
        return problem(notClang(command.front()));
    return plan;
}

} // namespace pgolens
