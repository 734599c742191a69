#include "core/toolchain/clang/CompileDatabase.h"

#include "core/support/Files.h"
#include "core/support/Json.h"
#include "core/toolchain/clang/ClangToolchain.h"
#include "core/toolchain/clang/CommandLine.h"
#include "core/toolchain/clang/Driver.h"
#include "core/toolchain/clang/LinkCommands.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace pgolens {
namespace {

struct Entry {
    std::string directory;
    std::string file;
    /// Empty for Ninja's phony targets.
    Words line;
};

bool fromJSON(const llvm::json::Value& value, Entry& entry, llvm::json::Path path) {
    std::optional<std::string> command;
    std::optional<Words> arguments;
    llvm::json::ObjectMapper fields(value, path);
    if (!fields || !fields.map("directory", entry.directory) || !fields.map("file", entry.file) ||
        !fields.map("command", command) || !fields.map("arguments", arguments))
        return false;
    if (arguments) {
        entry.line = std::move(*arguments);
    } else if (command) {
        for (llvm::StringRef rest = *command; !rest.empty();)
            llvm::append_range(entry.line, takeShellLine(rest));
    } else {
        path.report("expected a command or arguments");
        return false;
    }
    return true;
}

/// Puts the content of its response files into the command, and adds their paths to `files`.
Error expandResponseFiles(Invocation& invocation, std::vector<std::string>& files) {
    llvm::BumpPtrAllocator memory;
    llvm::SmallVector<const char*, 64> words;
    for (const std::string& word : invocation.command)
        words.push_back(word.c_str());
    const auto tokenizer = isClStyle(invocation.command) ? llvm::cl::TokenizeWindowsCommandLine
                                                         : llvm::cl::TokenizeGNUCommandLine;
    ReadLog log(files);
    if (Error error = llvm::cl::ExpansionContext(memory, tokenizer)
                          .setVFS(&log)
                          .setCurrentDir(invocation.directory)
                          .expandResponseFiles(words))
        return error;
    Words expanded;
    for (const llvm::StringRef word : words) {
        if (!word.starts_with("@") || !word.contains('.'))
            expanded.push_back(word.str());
        // CMake names a map of C++ modules that exists only after a build, and that most units do not need.
        else if (!word.ends_with(".modmap"))
            return problem("its response file " + word.drop_front() + " is missing");
    }
    invocation.command = std::move(expanded);
    return Error::success();
}

UnitSource unitOf(const Invocation& invocation, const std::string& file, const BuildOptions& options) {
    UnitSource unit{.path = file,
                    .driver = Driver::Clang,
                    .directory = invocation.directory,
                    .command = withoutOutputs(invocation.command)};
    if (!options.clang.empty())
        replaceCompiler(unit.command, options.clang);
    for (const std::string& option : options.llvmOptions)
        appendFlags(unit.command, {"-mllvm", option});
    return unit;
}

/// Relative directories start at `folder`.
Build buildOf(llvm::ArrayRef<Entry> entries, llvm::StringRef folder, const BuildOptions& options) {
    Build build;
    LinkCommands links;
    std::vector<std::string> objects;
    for (const Entry& entry : entries) {
        const std::string directory = absolutePath(entry.directory, folder);
        const std::string file = absolutePath(entry.file, directory);
        std::optional<Invocation> invocation = invocationIn(entry.line, directory);
        if (!invocation)
            continue;
        Error error = expandResponseFiles(*invocation, build.files);
        if (!compilesSource(invocation->command, file)) {
            if (!llvm::errorToBool(std::move(error)))
                links.add(*invocation);
        } else if (error) {
            build.failedUnits.push_back({file, file + ": " + llvm::toString(std::move(error))});
        } else {
            build.units.push_back(unitOf(*invocation, file, options));
            objects.push_back(outputOf(*invocation));
        }
    }
    for (auto [unit, object] : llvm::zip_equal(build.units, objects))
        unit.linkFlags = links.flagsFor(object);
    return build;
}

} // namespace

Expected<Build> readCompileDatabase(const std::string& path, const BuildOptions& options) {
    Expected<std::unique_ptr<llvm::MemoryBuffer>> text = readFile(path);
    if (!text)
        return text.takeError();
    if ((*text)->getBuffer().trim().empty())
        return fileProblem(path, "this compile database is empty");
    Expected<llvm::json::Value> json = parseJson(normalizeText((*text)->getBuffer()));
    if (!json)
        return fileProblem(path,
                           "this compile database is not valid JSON: " + llvm::toString(json.takeError()));
    std::vector<Entry> entries;
    llvm::json::Path::Root root("entries");
    if (!llvm::json::fromJSON(*json, entries, root))
        return fileProblem(path, "this is not a compile database: " + llvm::toString(root.getError()));

    Build build = buildOf(entries, llvm::sys::path::parent_path(absolutePath(path)), options);
    if (build.units.empty() && build.failedUnits.empty())
        return fileProblem(path, entries.empty() ? "this compile database is empty: it has no C or C++ entry"
                                                 : "this compile database has no C or C++ entry");
    return build;
}

Expected<ClangCommand> readClangCommand(llvm::ArrayRef<std::string> line, const BuildOptions& options) {
    ClangCommand result;
    Invocation invocation =
        invocationIn(line, absolutePath(".")).value_or(Invocation{line, absolutePath(".")});
    if (Error error = expandResponseFiles(invocation, result.build.files))
        return fileProblem(line.front(), llvm::toString(std::move(error)));
    if (!options.clang.empty())
        replaceCompiler(invocation.command, options.clang);
    const UnitSource any = unitOf(invocation, {}, options);
    if (const std::string objection = clangToolchain().objectionTo(any); !objection.empty())
        return fileProblem(line.front(), objection);

    Expected<ClangDriver> driver = ClangDriver::create(invocation.command, invocation.directory);
    if (!driver)
        return fileProblem(line.front(), llvm::toString(driver.takeError()));
    Expected<DriverPlan> plan = driver->plan();
    if (!plan)
        return fileProblem(line.front(), llvm::toString(plan.takeError()));
    for (const FrontEndJob& job : plan->jobs)
        // With -save-temps, later jobs compile what earlier ones wrote.
        if (const std::string file = absolutePath(job.input());
            job.compilesSource() && !llvm::is_contained(plan->outputs, job.input())) {
            result.build.units.push_back(unitOf(invocation, file, options));
            result.jobs.push_back(job);
        }
    result.words = std::move(invocation.command);
    result.version = plan->version;
    if (!result.build.units.empty())
        result.object = plan->outputs.back();
    return result;
}

} // namespace pgolens
