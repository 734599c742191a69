#include "core/toolchain/clang/CompileDatabase.h"

#include "core/support/Files.h"
#include "core/support/Json.h"
#include "core/toolchain/clang/CompileCommand.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

namespace pgolens {
namespace {

struct Entry {
    std::string directory;
    std::string file;
    std::optional<std::string> command;
    std::optional<std::vector<std::string>> arguments;
};

bool fromJSON(const llvm::json::Value& value, Entry& entry, llvm::json::Path path) {
    llvm::json::ObjectMapper fields(value, path);
    if (!fields || !fields.map("directory", entry.directory) || !fields.map("file", entry.file) ||
        !fields.map("command", entry.command) || !fields.map("arguments", entry.arguments))
        return false;
    if (entry.arguments ? !entry.arguments->empty()
                        : !llvm::StringRef(entry.command.value_or("")).trim().empty())
        return true;
    path.report("expected a command or arguments");
    return false;
}

/// The entry's command as words, with the content of its response files.
Expected<std::vector<std::string>> argumentsOf(const Entry& entry, const std::string& directory) {
    llvm::BumpPtrAllocator memory;
    llvm::StringSaver saver(memory);
    llvm::SmallVector<const char*, 64> words;
    if (entry.arguments)
        for (const std::string& argument : *entry.arguments)
            words.push_back(argument.c_str());
    else
        llvm::cl::TokenizeGNUCommandLine(*entry.command, saver, words);
    if (Error error = llvm::cl::ExpansionContext(memory, llvm::cl::TokenizeGNUCommandLine)
                          .setCurrentDir(directory)
                          .expandResponseFiles(words))
        return error;
    return std::vector<std::string>(words.begin(), words.end());
}

Expected<std::optional<UnitSource>> unitOf(const Entry& entry, const std::string& file,
                                           const std::string& directory) {
    Expected<std::vector<std::string>> arguments = argumentsOf(entry, directory);
    if (!arguments)
        return arguments.takeError();
    std::optional<UnitSource> unit = unitOfCommand(*arguments, file, directory);
    if (!unit)
        return std::nullopt;
    // CMake names a map of C++ modules that exists only after a build, and that most units do not need.
    std::erase_if(unit->command,
                  [](llvm::StringRef word) { return word.starts_with("@") && word.ends_with(".modmap"); });
    for (const llvm::StringRef word : unit->command)
        if (word.starts_with("@") && word.contains('.'))
            return problem("its response file " + word.drop_front() + " is missing");
    return unit;
}

/// Relative directories start at `folder`.
CompileDatabase databaseOf(llvm::ArrayRef<Entry> entries, llvm::StringRef folder) {
    CompileDatabase database;
    for (const Entry& entry : entries) {
        const std::string directory = absolutePath(entry.directory, folder);
        const std::string file = absolutePath(entry.file, directory);
        Expected<std::optional<UnitSource>> unit = unitOf(entry, file, directory);
        if (!unit)
            database.failedUnits.push_back({file, file + ": " + llvm::toString(unit.takeError())});
        else if (*unit)
            database.units.push_back(std::move(**unit));
    }
    return database;
}

CommandFiles filesOf(llvm::ArrayRef<std::string> command) {
    // A response file that cannot be expanded is reported with the unit.
    return filesOfCommand(
        llvm::expectedToOptional(argumentsOf({.arguments = command.vec()}, absolutePath(".")))
            .value_or(command.vec()));
}

} // namespace

Expected<CompileDatabase> readCompileDatabase(const std::string& path) {
    Expected<std::unique_ptr<llvm::MemoryBuffer>> text = readFile(path);
    if (!text)
        return text.takeError();
    Expected<llvm::json::Value> json = parseJson(normalizeText((*text)->getBuffer()));
    if (!json)
        return fileProblem(path,
                           "this compile database is not valid JSON: " + llvm::toString(json.takeError()));
    std::vector<Entry> entries;
    llvm::json::Path::Root root("entries");
    if (!llvm::json::fromJSON(*json, entries, root))
        return fileProblem(path, "this is not a compile database: " + llvm::toString(root.getError()));

    return databaseOf(entries, llvm::sys::path::parent_path(absolutePath(path)));
}

CompileDatabase databaseOfCommand(llvm::ArrayRef<std::string> command) {
    std::vector<Entry> entries;
    for (const std::string& source : filesOf(command).sources)
        entries.push_back({.directory = ".", .file = source, .arguments = command.vec()});
    return databaseOf(entries, {});
}

std::string objectOfCommand(llvm::ArrayRef<std::string> command) {
    return filesOf(command).object;
}

} // namespace pgolens
