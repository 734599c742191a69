#include "core/load/CodeKind.h"
#include "core/load/CodeLoader.h"
#include "core/load/UnitFilter.h"
#include "core/support/Files.h"
#include "core/toolchain/clang/CompileCommand.h"
#include "core/toolchain/clang/CompileDatabase.h"

#include <map>
#include <set>

namespace pgolens {
namespace {

namespace fs = llvm::sys::fs;

/// The regular files at any depth, sorted. Links to folders are not followed.
Expected<std::vector<std::string>> filesUnder(const std::string& folder) {
    std::vector<std::string> files;
    std::error_code failure;
    for (fs::recursive_directory_iterator entry(folder, failure, /*follow_symlinks=*/false), end;
         entry != end && !failure; entry.increment(failure)) {
        if (llvm::sys::path::filename(entry->path()).starts_with("."))
            entry.no_push();
        else if (fs::is_regular_file(entry->path()))
            files.push_back(entry->path());
    }
    if (failure)
        return fileProblem(folder, "cannot read this folder: " + failure.message());
    std::ranges::sort(files);
    return files;
}

/// In a folder, a file with such a name is meant as code even if its content is damaged.
CodeKind kindInFolder(const std::string& path) {
    const CodeKind kind = llvm::expectedToOptional(codeKindOf(path)).value_or(CodeKind::Unknown);
    const llvm::StringRef extension = llvm::sys::path::extension(path);
    if (kind != CodeKind::Unknown)
        return kind;
    if (extension == ".ll" || extension == ".bc")
        return CodeKind::Ir;
    return extension == ".pgosnap" ? CodeKind::Snapshot : kind;
}

class Lister {
public:
    Lister(const CodeOptions& options, UnitFilter filter) : options_(options), filter_(std::move(filter)) {}

    Error add(const std::string& path) {
        if (fs::is_directory(path))
            return addFolder(path);
        if (fs::exists(path) && !fs::is_regular_file(path))
            return fileProblem(path, "code must be a regular file or a folder");
        Expected<CodeKind> kind = codeKindOf(path);
        if (!kind)
            return kind.takeError();
        if (*kind == CodeKind::CompileDatabase)
            return addDatabase(path);
        if (*kind == CodeKind::Snapshot)
            addSnapshot(path);
        else
            addIr(path);
        return Error::success();
    }

    /// Fails, with `path` in the message, if no command has a compiler that can be used.
    Error addCommands(CompileDatabase database, const std::string& path) {
        for (FailedUnit& failure : database.failedUnits)
            if (filter_.takes(failure.name))
                list_.failedUnits.push_back(std::move(failure));

        std::string objection;
        bool hasUsableUnit = false;
        for (UnitSource& unit : database.units) {
            if (!filter_.takes(unit.path))
                continue;
            if (!options_.clang.empty())
                replaceCompiler(unit, options_.clang);
            objection = objectionTo(unit);
            hasUsableUnit = hasUsableUnit || objection.empty();
            if (objection.empty())
                addCommand(std::move(unit));
            else
                list_.failedUnits.push_back({unit.path, unit.path + ": " + objection});
        }
        return hasUsableUnit || objection.empty() ? Error::success() : fileProblem(path, objection);
    }

    CodeList take() { return std::move(list_); }

private:
    Error addFolder(const std::string& folder) {
        if (const std::string database = joinPath(folder, "compile_commands.json");
            fs::is_regular_file(database))
            return addDatabase(database);
        Expected<std::vector<std::string>> files = filesUnder(folder);
        if (!files)
            return files.takeError();
        std::map<CodeKind, std::vector<std::string>> byKind;
        for (const std::string& file : *files)
            byKind[kindInFolder(file)].push_back(file);
        if (!byKind.contains(CodeKind::Ir) && !byKind.contains(CodeKind::Snapshot))
            return fileProblem(folder, "this folder holds no LLVM IR, compile_commands.json or snapshot");
        // A snapshot beside IR is a baseline, not more of the same program.
        if (!byKind.contains(CodeKind::Ir))
            for (const std::string& file : byKind[CodeKind::Snapshot])
                addSnapshot(file);
        for (const std::string& file : byKind[CodeKind::Ir])
            addIr(file);
        return Error::success();
    }

    Error addDatabase(const std::string& path) {
        Expected<CompileDatabase> database = readCompileDatabase(path);
        if (!database)
            return database.takeError();
        if (database->units.empty() && database->failedUnits.empty())
            return fileProblem(path, "this compile database has no C or C++ entry");
        list_.databases.push_back(absolutePath(path));
        return addCommands(std::move(*database), path);
    }

    const std::string& objectionTo(const UnitSource& unit) {
        const auto [entry, isNew] = objections_.try_emplace({unit.directory, unit.command.front()});
        if (isNew)
            entry->second = objectionToCompiler(unit);
        return entry->second;
    }

    void addCommand(UnitSource unit) {
        for (const std::string& option : options_.llvmOptions) {
            unit.command.insert(std::ranges::find(unit.command, "--"), {"-mllvm", option});
            unit.llvmOptions.push_back(option);
        }
        addUnit(std::move(unit));
    }

    void addIr(const std::string& file) {
        const std::string path = absolutePath(file);
        if (filter_.takes(path))
            addUnit({.path = path,
                     .optLevel = options_.optLevel,
                     .llvmOptions = options_.llvmOptions,
                     .asIs = options_.asIs});
    }

    void addUnit(UnitSource unit) {
        if (seenUnits_.insert(unit).second)
            list_.units.push_back(std::move(unit));
    }

    void addSnapshot(const std::string& file) {
        if (seenSnapshots_.insert(absolutePath(file)).second)
            list_.snapshots.push_back(absolutePath(file));
    }

    const CodeOptions& options_;
    UnitFilter filter_;
    CodeList list_;
    std::set<UnitSource> seenUnits_;
    std::set<std::string> seenSnapshots_;
    std::map<std::pair<std::string, std::string>, std::string> objections_;
};

} // namespace

std::vector<std::string> CodeList::files() const {
    std::vector<std::string> files = snapshots;
    llvm::append_range(files, databases);
    for (const UnitSource& unit : units)
        files.push_back(unit.path);
    return files;
}

Expected<CodeList> listCode(llvm::ArrayRef<std::string> paths, const CodeOptions& options) {
    Expected<UnitFilter> filter = UnitFilter::create(options.include, options.exclude);
    if (!filter)
        return filter.takeError();
    Lister lister(options, std::move(*filter));
    for (const std::string& path : paths)
        if (Error error = lister.add(path))
            return error;
    CodeList list = lister.take();
    if (!paths.empty() && list.units.empty() && list.snapshots.empty() && list.failedUnits.empty())
        return fileProblem(llvm::join(paths, ", "), "--include and --exclude leave no unit");
    return list;
}

Expected<CodeList> listCommand(llvm::ArrayRef<std::string> command, const CodeOptions& options) {
    Lister lister(options, UnitFilter());
    if (Error error = lister.addCommands(databaseOfCommand(command), command.front()))
        return error;
    return lister.take();
}

} // namespace pgolens
