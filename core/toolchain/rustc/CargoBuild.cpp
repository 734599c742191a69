#include "core/toolchain/rustc/CargoBuild.h"

#include "core/support/Files.h"
#include "core/support/Json.h"
#include "core/toolchain/Programs.h"
#include "core/toolchain/rustc/CrateRecord.h"
#include "core/toolchain/rustc/RustcWrapper.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <map>
#include <set>

namespace pgolens {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
using llvm::StringRef;

/// A library's metadata and its code differ only in their extension.
std::string withoutExtension(StringRef file) {
    return file.drop_back(path::extension(file).size()).str();
}

/// The crates that the wrapper has seen in one target folder, also in earlier builds.
class Crates {
public:
    explicit Crates(const std::string& folder) {
        std::error_code failure;
        for (fs::recursive_directory_iterator entry(folder, failure), end; entry != end && !failure;
             entry.increment(failure)) {
            if (entry.level() == 0)
                continue;
            entry.no_push();
            if (std::optional<CrateRecord> record = llvm::expectedToOptional(readCrateRecord(entry->path())))
                add(entry->path(), std::move(*record));
        }
    }

    /// The folder of the crate whose output cargo has linked to `file`; empty if there is none.
    std::string folderOfLink(const std::string& file) const {
        fs::UniqueID id;
        const auto found = fs::getUniqueID(file, id) ? byIdentity_.end() : byIdentity_.find(id);
        return found == byIdentity_.end() ? std::string() : found->second;
    }

    /// Adds the crate in `folder`, and all that it uses. Procedural macros have no record, so the search ends
    /// at them.
    void reach(const std::string& folder, std::set<std::string>& reached) const {
        if (!reached.insert(folder).second)
            return;
        for (const std::string& file : records_.at(folder).dependencies)
            if (const auto found = byOutput_.find(withoutExtension(file)); found != byOutput_.end())
                reach(found->second, reached);
    }

    const CrateRecord& at(const std::string& folder) const { return records_.at(folder); }

private:
    void add(const std::string& folder, CrateRecord record) {
        for (const std::string& file : record.outputs)
            if (fs::UniqueID id; !fs::getUniqueID(file, id)) {
                byIdentity_[id] = folder;
                byOutput_[withoutExtension(file)] = folder;
            }
        records_[folder] = std::move(record);
    }

    std::map<std::string, CrateRecord> records_;
    std::map<std::string, std::string> byOutput_;
    std::map<fs::UniqueID, std::string> byIdentity_;
};

/// The folders of the crates that were asked for: those whose outputs cargo links to a place of their own.
/// Where there are programs among them, libraries count only as far as these use them.
Words rootsIn(StringRef messages, const Crates& crates) {
    Words programs;
    Words libraries;
    for (const StringRef line : llvm::split(messages, '\n')) {
        const std::optional<llvm::json::Value> json = llvm::expectedToOptional(parseJson(line));
        const llvm::json::Object* message = json ? json->getAsObject() : nullptr;
        if (!message || message->getString("reason") != "compiler-artifact")
            continue;
        for (const std::string& file : byteListIn(*message, "filenames"))
            if (const std::string folder = crates.folderOfLink(file);
                !folder.empty() && !llvm::is_contained(crates.at(folder).outputs, file))
                (StringRef(file).ends_with(".rlib") ? libraries : programs).push_back(folder);
    }
    return programs.empty() ? libraries : programs;
}

Error failureOf(const UnitSource& build, const ProcessResult& result) {
    if (StringRef(result.errors).contains("--locked was passed"))
        return fileProblem(build.path,
                           "its Cargo.lock is missing or out of date, and pgolens never changes it; "
                           "'cargo update --workspace' brings it up to date");
    return fileProblem(build.path, "cargo cannot build it: " + causeOf(result));
}

} // namespace

UnitSource cargoBuildOf(const std::string& manifest, const BuildOptions& options) {
    const CargoOptions& cargo = options.cargo;
    UnitSource build{
        .path = absolutePath(manifest), .driver = Driver::Cargo, .llvmOptions = options.llvmOptions};
    // Cargo and rustup look for their configuration from the working folder up.
    build.directory = path::parent_path(build.path);
    build.command = {"cargo", "build", "--locked", "--profile=" + cargo.profile};
    if (!cargo.target.empty())
        build.command.push_back("--target=" + cargo.target);
    for (const auto& [option, values] : {std::pair("--features=", &cargo.features),
                                         {"--bin=", &cargo.binaries},
                                         {"--package=", &cargo.packages}})
        for (const std::string& value : *values)
            build.command.push_back(option + value);
    llvm::append_range(build.command, cargo.switches());
    return build;
}

Expected<std::vector<UnitSource>> runCargo(const UnitSource& build, const std::string& folder, Job& job) {
    if (findProgram("cargo", {}).empty())
        return fileProblem(build.path, "this is a Cargo project, and cargo is not installed");
    const std::string target = joinPath(folder, "target");
    const std::string records = joinPath(folder, "crates");
    ProcessCall call{.command = build.command,
                     .directory = build.directory,
                     .environment = {"RUSTC_WRAPPER=" + installedPath("libexec/pgolens/pgolens-rustc"),
                                     recordsVariable + ('=' + records), "CARGO_BUILD_BUILD_DIR=" + target}};
    call.command.insert(call.command.end(), {"--manifest-path", build.path, "--target-dir", target,
                                             "--color=never", "--message-format=json-render-diagnostics",
                                             "--jobs", std::to_string(job.parallelism())});
    job.report({"Running cargo"});
    Expected<ProcessResult> result = runProcess(call, job);
    if (!result)
        return result.takeError();
    if (!result->failure.empty())
        return failureOf(build, *result);

    const Crates crates(records);
    std::set<std::string> reached;
    for (const std::string& root : rootsIn(result->output, crates))
        crates.reach(root, reached);
    std::vector<UnitSource> units;
    for (const std::string& crate : reached)
        for (const std::string& file : crates.at(crate).units)
            units.push_back({.path = joinPath(crate, file),
                             .driver = Driver::Rustc,
                             .directory = build.directory,
                             .llvmOptions = build.llvmOptions});
    if (units.empty())
        return fileProblem(build.path, "cargo builds no program or library from it");
    return units;
}

} // namespace pgolens
