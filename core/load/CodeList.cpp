#include "core/load/BuildFolders.h"
#include "core/load/CodeKind.h"
#include "core/load/CodeLoader.h"
#include "core/load/UnitFilter.h"
#include "core/load/revision/Revision.h"
#include "core/support/Files.h"
#include "core/toolchain/Toolchain.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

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

/// How to get a compile database from a file of this name; empty for any other.
llvm::StringRef adviceOnBuildFile(llvm::StringRef path) {
    const llvm::StringRef name = llvm::sys::path::filename(path);
    if (name.ends_with_insensitive("makefile") || name.ends_with(".mk"))
        return "pgolens needs the build's compile database, not its Makefile. Record one with 'make clean' "
               "and then "
               "'bear -- make CC=clang-22 CXX=clang++-22', and give that compile_commands.json";
    if (name == "CMakeLists.txt")
        return "pgolens needs the build's compile database. Configure with "
               "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON, and "
               "give the build folder";
    if (name == "meson.build")
        return "pgolens needs the build's compile database. Run 'meson setup build', and give that build "
               "folder";
    return name == "build.ninja" ? "pgolens needs the build's compile database. Write it with "
                                   "'ninja -t compdb > compile_commands.json'"
                                 : "";
}

BuildOptions buildOptionsOf(const CodeOptions& options) {
    return {options.clang, options.llvmOptions, options.cargo};
}

class Lister {
public:
    Lister(const CodeOptions& options, UnitFilter filter) : options_(options), filter_(std::move(filter)) {}

    Error add(const std::string& path) {
        if (revisionIn(path))
            return problem(
                path +
                ": a git revision can only be a baseline, since it is compiled with the commands of CODE");
        if (fs::is_directory(path))
            return addFolder(path);
        if (fs::exists(path) && !fs::is_regular_file(path))
            return fileProblem(path, "code must be a regular file or a folder");
        Expected<CodeKind> kind = codeKindOf(path);
        if (!kind)
            return kind.takeError();
        if (const llvm::StringRef advice = adviceOnBuildFile(path); *kind != CodeKind::Ir && !advice.empty())
            return fileProblem(path, advice);
        if (*kind == CodeKind::Build)
            return addDescription(*toolchainOfDescription(path), path);
        if (*kind == CodeKind::Snapshot)
            addSnapshot(path);
        else
            addIr(path);
        return Error::success();
    }

    /// Fails, with `path` in the message, if no command has a compiler that can be used.
    Error addBuild(Build build, const std::string& path) {
        llvm::append_range(list_.otherFiles, build.files);
        for (FailedUnit& failure : build.failedUnits)
            if (filter_.takes(failure.name))
                list_.failedUnits.push_back(std::move(failure));

        std::string objection;
        bool hasUsableUnit = false;
        for (UnitSource& unit : build.units) {
            if (!unit.isWholeBuild() && !filter_.takes(unit.path))
                continue;
            if (!options_.onlyWith.empty() && !llvm::is_contained(unit.command, options_.onlyWith))
                continue;
            unit.role = options_.role;
            objection = objectionTo(unit);
            hasUsableUnit = hasUsableUnit || objection.empty();
            if (objection.empty())
                addUnit(std::move(unit));
            else
                list_.failedUnits.push_back({unit.path, unit.path + ": " + objection});
        }
        return hasUsableUnit || objection.empty() ? Error::success() : fileProblem(path, objection);
    }

    CodeList take() { return std::move(list_); }

private:
    Error addFolder(const std::string& folder) {
        // A folder with a Cargo.toml and a compile database holds a build of the latter's.
        for (const Toolchain* toolchain : llvm::reverse(allToolchains()))
            if (const std::string path = joinPath(folder, toolchain->descriptionName());
                fs::is_regular_file(path))
                return addDescription(*toolchain, path);
        Expected<std::vector<std::string>> files = filesUnder(folder);
        if (!files)
            return files.takeError();
        std::map<CodeKind, std::vector<std::string>> byKind;
        for (const std::string& file : *files)
            byKind[kindInFolder(file)].push_back(file);
        if (!byKind.contains(CodeKind::Ir) && !byKind.contains(CodeKind::Snapshot)) {
            for (const char* name : {"build.ninja", "CMakeLists.txt", "meson.build", "Makefile"})
                if (const std::string file = joinPath(folder, name); fs::exists(file))
                    return fileProblem(
                        folder, "this folder holds no LLVM IR, compile_commands.json, Cargo.toml or snapshot"
                                ", but a " +
                                    llvm::Twine(name) + "; " + adviceOnBuildFile(file));
            return fileProblem(folder,
                               "this folder holds no LLVM IR, compile_commands.json, Cargo.toml or snapshot");
        }
        // A snapshot beside IR is a baseline, not more of the same program.
        if (!byKind.contains(CodeKind::Ir))
            for (const std::string& file : byKind[CodeKind::Snapshot])
                addSnapshot(file);
        for (const std::string& file : byKind[CodeKind::Ir])
            addIr(file);
        return Error::success();
    }

    Error addDescription(const Toolchain& toolchain, const std::string& path) {
        Expected<Build> build = toolchain.readDescription(path, buildOptionsOf(options_));
        if (!build)
            return build.takeError();
        list_.databases.push_back(absolutePath(path));
        return addBuild(std::move(*build), path);
    }

    const std::string& objectionTo(const UnitSource& unit) {
        const auto [entry, isNew] = objections_.try_emplace({unit.directory, unit.command.front()});
        if (isNew)
            entry->second = toolchainOf(unit.driver).objectionTo(unit);
        return entry->second;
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
    llvm::append_range(files, otherFiles);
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
        return fileProblem(llvm::join(paths, ", "), options.onlyWith.empty()
                                                        ? "--include and --exclude leave no unit"
                                                        : "--only-with leaves no unit");
    return list;
}

Expected<CodeList> runWholeBuilds(CodeList code, const CodeOptions& options, Job& job) {
    Expected<UnitFilter> filter = UnitFilter::create(options.include, options.exclude);
    if (!filter)
        return filter.takeError();
    for (UnitSource& source : std::exchange(code.units, {})) {
        if (!source.isWholeBuild()) {
            code.units.push_back(std::move(source));
            continue;
        }
        Expected<std::string> folder = folderForBuild(source, options.useCache);
        if (!folder)
            return folder.takeError();
        Expected<std::vector<UnitSource>> units = toolchainOf(source.driver).unitsOf(source, *folder, job);
        if (!units)
            return units.takeError();
        // Where pgolens keeps the files is no part of a unit's name.
        std::erase_if(*units, [&](const UnitSource& unit) {
            return !filter->takes(llvm::StringRef(unit.path).substr(folder->size()));
        });
        if (units->empty())
            return fileProblem(source.path, "--include and --exclude leave no unit");
        for (UnitSource& unit : *units)
            unit.overlay = source.overlay;
        llvm::append_range(code.units, *units);
    }
    return code;
}

Expected<CodeList> listCommand(llvm::ArrayRef<std::string> command, const CodeOptions& options,
                               std::string& object) {
    Expected<CommandBuild> compiled = readCommand(command, buildOptionsOf(options));
    if (!compiled)
        return compiled.takeError();
    object = compiled->object;
    Lister lister(options, UnitFilter());
    if (Error error = lister.addBuild(std::move(compiled->build), command.front()))
        return error;
    return lister.take();
}

} // namespace pgolens
