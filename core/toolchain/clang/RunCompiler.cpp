#include "core/toolchain/clang/RunCompiler.h"

#include "core/support/Files.h"
#include "core/support/Format.h"
#include "core/toolchain/Provenance.h"
#include "core/toolchain/ReadModule.h"
#include "core/toolchain/clang/CompileCommand.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/Program.h>

namespace pgolens {
namespace {

namespace fs = llvm::sys::fs;
using Arguments = std::vector<std::string>;

/// Earlier releases have another pass manager, which prints under other names.
constexpr unsigned oldestClang = 13;

/// The files that a Makefile rule, as `-MD` writes it, depends on.
std::vector<std::string> prerequisitesOf(llvm::StringRef rule) {
    std::vector<std::string> files(1);
    for (llvm::StringRef rest = rule.split(": ").second; !rest.empty(); rest = rest.drop_front()) {
        if (rest.starts_with("\\ ") || rest.starts_with("\\#") || rest.starts_with("$$")) {
            rest = rest.drop_front();
            files.back() += rest.front();
        } else if (rest.starts_with("\\\n") || llvm::isSpace(rest.front())) {
            files.emplace_back();
        } else {
            files.back() += rest.front();
        }
    }
    std::erase(files, "");
    return files;
}

/// The line of a compiler's output that says why it failed.
std::string causeIn(llvm::StringRef output) {
    for (const llvm::StringRef line : llvm::split(output, '\n'))
        if (line.contains("error: ") || line.contains("ERROR: ") || line.contains("Unknown command line"))
            return printable(line.take_front(500));
    return printable(output.trim().split('\n').first.take_front(500));
}

/// The first module that `-print-before` or `-print-after` wrote; empty if there is none.
llvm::StringRef moduleDumpIn(llvm::StringRef log) {
    const llvm::StringRef text = log.substr(log.find("; ModuleID = "));
    return text.take_front(std::min(text.find("\n*** IR Dump"), text.find("\n; *** IR Dump")));
}

class Compiler {
public:
    Compiler(const UnitSource& source, std::string program, TemporaryFolder scratch)
        : source_(source), program_(std::move(program)), scratch_(std::move(scratch)) {}

    Expected<std::unique_ptr<llvm::Module>> compile(Stage stage, llvm::LLVMContext& context,
                                                    Compilation& compilation) {
        Expected<unsigned> version = clangVersion();
        if (!version)
            return version.takeError();
        compilation.clangVersion = *version;
        compilation.isByOtherClang = *version != LLVM_VERSION_MAJOR;
        Expected<Arguments> flags = profileFlags(stage);
        if (!flags)
            return flags.takeError();
        if (Error error =
                compilation.isByOtherClang ? emitAtLoader(stage, *flags, *version) : emitFrontEnd(*flags))
            return error;

        Expected<std::unique_ptr<llvm::MemoryBuffer>> rule = readFile(scratch_.file("unit.d"));
        // Preprocessed source gives no rule.
        compilation.dependencies = {source_.path};
        if (!rule)
            llvm::consumeError(rule.takeError());
        else
            for (const std::string& file : prerequisitesOf((*rule)->getBuffer()))
                compilation.dependencies.push_back(absolutePath(file, source_.directory));
        return readModule(scratch_.file("unit.bc"), source_.path, context);
    }

private:
    /// Returns all that the compiler printed.
    Expected<std::unique_ptr<llvm::MemoryBuffer>> run(const Arguments& arguments) {
        std::vector<llvm::StringRef> command = {program_};
        llvm::append_range(command, arguments);
        const std::string log = scratch_.file("log" + llvm::Twine(++runs_));
        std::string failure;
        const int status =
            llvm::sys::ExecuteAndWait(program_, command, std::nullopt, {"", log, log}, 0, 0, &failure);
        if (status < 0)
            return fileProblem(source_.path, "the compiler " + program_ + " failed: " + failure);
        Expected<std::unique_ptr<llvm::MemoryBuffer>> output = readFile(log);
        if (output && status != 0)
            return fileProblem(source_.path, "it does not compile: " + causeIn((*output)->getBuffer()));
        return output;
    }

    Expected<unsigned> clangVersion() {
        Expected<std::unique_ptr<llvm::MemoryBuffer>> banner = run({"--version"});
        if (!banner)
            llvm::consumeError(banner.takeError());
        else if (const unsigned version = clangVersionIn((*banner)->getBuffer()))
            return version;
        return fileProblem(source_.path, notClang(source_.command.front()));
    }

    Expected<Arguments> profileFlags(Stage stage) const {
        if (stage == Stage::Instr)
            return Arguments();
        const std::string profile = scratch_.file("unused.prof");
        if (Error error = writeFile(profile, "no_such_function:1:1\n 1: 1\n"))
            return error;
        Arguments flags = {"-fprofile-sample-use=" + profile};
        if (stage == Stage::Probes)
            flags.emplace_back("-fpseudo-probe-for-profiling");
        return flags;
    }

    Expected<std::unique_ptr<llvm::MemoryBuffer>> runCommand(Arguments flags) {
        flags.insert(flags.end(),
                     {"-c", "-emit-llvm", "-o", scratch_.file("unit.bc"), "-MD", "-MT", "unit", "-MF",
                      scratch_.file("unit.d"), "-w", "-Qunused-arguments", "-fno-crash-diagnostics",
                      "-fmodules-cache-path=" + scratch_.file("modules")});
        llvm::append_range(flags, llvm::drop_begin(source_.command));
        return run(flags);
    }

    Error emitFrontEnd(Arguments flags) {
        // Some passes follow the order of use lists, which bitcode keeps only on request.
        flags.insert(flags.end(), {"-Xclang", "-disable-llvm-passes", "-Xclang", "-emit-llvm-uselists"});
        return runCommand(std::move(flags)).takeError();
    }

    /// Instrumented IR also shows the hashes and the order of counters, which differ between releases.
    Error emitAtLoader(Stage stage, Arguments flags, unsigned version) {
        if (version < oldestClang)
            return fileProblem(source_.path,
                               "clang " + llvm::Twine(version) + " is too old: pgolens needs clang " +
                                   llvm::Twine(oldestClang) + " or later",
                               "compiler-differs");
        if (stage == Stage::Instr)
            flags.emplace_back("-fprofile-generate");
        // Later releases print the instrumentation pass under the second name.
        flags.insert(flags.end(), {"-fno-discard-value-names", "-mllvm", "-print-module-scope", "-mllvm",
                                   stage == Stage::Instr ? "-print-after=pgo-instr-gen,ctx-instr-gen"
                                                         : "-print-before=sample-profile"});
        Expected<std::unique_ptr<llvm::MemoryBuffer>> log = runCommand(std::move(flags));
        if (!log)
            return log.takeError();
        const llvm::StringRef text = moduleDumpIn((*log)->getBuffer());
        if (!text.empty())
            return assemble(text);
        // Older releases have no sample loader at -O0, and the output of that pipeline is as good.
        if (stage != Stage::Instr && source_.optLevel == "0")
            return Error::success();
        return fileProblem(source_.path,
                           "with this command, clang " + llvm::Twine(version) +
                               " does not show its IR at the profile loader",
                           "compiler-differs");
    }

    /// LLVM reads the bitcode of older releases, but not their text.
    Error assemble(llvm::StringRef text) {
        const std::string file = scratch_.file("unit.ll");
        if (Error error = writeFile(file, text))
            return error;
        const llvm::StringRef triple = text.split("\ntarget triple = \"").second.split('"').first;
        return run({"--target=" + triple.str(), "-w", "-fno-discard-value-names", "-fno-crash-diagnostics",
                    "-Xclang", "-disable-llvm-passes", "-c", "-emit-llvm", file, "-o",
                    scratch_.file("unit.bc")})
            .takeError();
    }

    const UnitSource& source_;
    std::string program_;
    TemporaryFolder scratch_;
    unsigned runs_ = 0;
};

} // namespace

Expected<std::unique_ptr<llvm::Module>> runCompiler(const UnitSource& source, Stage stage,
                                                    llvm::LLVMContext& context, Compilation& compilation) {
    Expected<TemporaryFolder> scratch = TemporaryFolder::create();
    if (!scratch)
        return scratch.takeError();
    const std::string previous = absolutePath(".");
    if (const std::error_code failure = fs::set_current_path(source.directory))
        return fileProblem(source.path, "cannot enter its command's folder " + source.directory + ": " +
                                            failure.message());
    const llvm::scope_exit goBack([&previous] { std::ignore = fs::set_current_path(previous); });

    const std::string program = findCompiler(source);
    if (program.empty())
        return fileProblem(source.path, "its compiler " + source.command.front() +
                                            " is not installed; --clang names another");
    // The compiler's name may be a link to ccache, whose store these runs should not fill.
    ::setenv("CCACHE_DISABLE", "1", /*overwrite=*/1);
    return Compiler(source, program, std::move(*scratch)).compile(stage, context, compilation);
}

} // namespace pgolens
