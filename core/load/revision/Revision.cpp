#include "core/load/revision/Revision.h"

#include "core/load/UnitFilter.h"
#include "core/load/revision/Borrowing.h"
#include "core/load/revision/OwnBuild.h"
#include "core/support/Files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <filesystem>

namespace pgolens {
namespace {

namespace fs = llvm::sys::fs;

bool hasCommand(const UnitSource& unit) {
    return !unit.command.empty();
}

/// The checkout that the build is of. The build's folder may lie outside it, and may hold generated sources
/// and clones of other projects.
Expected<Repository> repositoryOf(const CodeList& code, const Job& job) {
    std::map<std::string, std::size_t> unitsIn;
    for (const UnitSource& unit : code.units)
        ++unitsIn[llvm::sys::path::parent_path(unit.path).str()];
    std::map<std::string, std::size_t> unitsUnder;
    for (const auto& [folder, count] : unitsIn)
        unitsUnder[Repository::nearestRoot(folder)] += count;
    unitsUnder.erase("");
    if (unitsUnder.empty())
        return Repository::around(unitsIn.begin()->first, job);
    const std::string build = withoutLinks(llvm::sys::path::parent_path(code.databases.front()).str());
    const std::string aroundBuild = Repository::nearestRoot(build);
    const auto rank = [&](const auto& root) {
        return std::tuple(root.first == aroundBuild, !root.first.starts_with(build + '/'), root.second);
    };
    return Repository::around(std::ranges::max_element(unitsUnder, {}, rank)->first, job);
}

/// Gives the files that a link of the revision leads to the link's path as well.
void followLink(Overlay& overlay, const Tree& tree, const std::string& link, llvm::StringRef target) {
    const std::string linkPath = joinPath(overlay.root, link);
    const std::string place =
        (std::filesystem::path(link).parent_path() / target.rtrim('/').str()).lexically_normal().string();
    overlay.files[linkPath] = overlay.locate(absolutePath(place, overlay.root));
    for (auto file = tree.lower_bound(place + '/');
         file != tree.end() && file->first.starts_with(place + '/'); ++file) {
        overlay.files.erase(linkPath);
        overlay.files[linkPath + file->first.substr(place.size())] =
            overlay.locate(joinPath(overlay.root, file->first));
    }
}

} // namespace

std::optional<std::string> revisionIn(llvm::StringRef argument) {
    if (!argument.starts_with("git:") || fs::exists(argument))
        return std::nullopt;
    return argument.split(':').second.str();
}

Expected<std::shared_ptr<RevisionReader>> RevisionReader::open(llvm::ArrayRef<std::string> code,
                                                               const CodeOptions& options, const Job& job) {
    Expected<CodeList> today = listCode(code, options);
    if (!today)
        return today.takeError();
    if (today->units.empty() || !today->snapshots.empty() || !llvm::all_of(today->units, hasCommand))
        return problem(
            (code.empty() ? "" : llvm::join(code, ", ") + ": ") +
            "a git revision is compiled with today's commands, so CODE must be a compile database or "
            "a Cargo.toml, and not IR or a snapshot");
    Expected<Repository> repository = repositoryOf(*today, job);
    if (!repository)
        return repository.takeError();
    Expected<Tree> checkedOut = repository->checkedOutTree(job);
    if (!checkedOut)
        return checkedOut.takeError();
    Expected<BlobStore> store = BlobStore::create();
    if (!store)
        return store.takeError();
    return std::make_shared<RevisionReader>(std::move(*repository), std::move(*checkedOut), std::move(*today),
                                            options, std::move(*store));
}

RevisionReader::RevisionReader(Repository repository, Tree checkedOut, CodeList today, CodeOptions options,
                               BlobStore store)
    : repository_(std::move(repository)), checkedOut_(std::move(checkedOut)), today_(std::move(today)),
      options_(std::move(options)), store_(std::move(store)) {}

Expected<Overlay> RevisionReader::overlayOf(const Commit& commit, const Tree& tree, const Job& job) {
    Overlay overlay = {repository_.root(), commit.hash, {}, store_.storage()};
    Tree differing;
    for (const auto& [path, blob] : tree)
        if (const auto today = checkedOut_.find(path);
            today == checkedOut_.end() || !today->second.hasContentOf(blob))
            differing.emplace(path, blob);
    for (const std::string& path : llvm::make_first_range(checkedOut_))
        // What is a file or a link today may have been a folder.
        if (const auto next = tree.lower_bound(path + '/');
            !tree.contains(path) && (next == tree.end() || !next->first.starts_with(path + '/')))
            overlay.files[joinPath(overlay.root, path)] = "";
    if (Error error = store_.add(differing, job))
        return error;
    for (const auto& [path, blob] : differing)
        overlay.files[joinPath(overlay.root, path)] = store_.fileOf(path, blob);
    for (const auto& [path, blob] : differing) {
        if (!blob.isLink)
            continue;
        Expected<std::unique_ptr<llvm::MemoryBuffer>> target = readFile(store_.fileOf(path, blob));
        if (!target)
            return target.takeError();
        followLink(overlay, tree, path, (*target)->getBuffer());
    }
    return overlay;
}

bool RevisionReader::isNewToday(const UnitSource& unit, const Overlay& overlay, const Job& job) const {
    const std::string content = overlay.locate(unit.path);
    if (content != unit.path)
        return content.empty();
    const std::string real = withoutLinks(unit.path);
    llvm::StringRef path = real;
    if (!path.consume_front(overlay.root + '/') || checkedOut_.contains(path.str()))
        return false;
    // It is generated, unless it lies among tracked files and only waits for "git add".
    const std::string folder = path.drop_back(llvm::sys::path::filename(path).size()).str();
    const auto neighbour = checkedOut_.lower_bound(folder);
    return neighbour != checkedOut_.end() && neighbour->first.starts_with(folder) &&
           !repository_.ignores(real, job);
}

Error RevisionReader::takeTodaysCommands(CommitCode& revision, const Job& job) const {
    const Overlay& overlay = *revision.overlay;
    revision.code = today_;
    std::erase_if(revision.code.units,
                  [&](const UnitSource& unit) { return isNewToday(unit, overlay, job); });
    std::erase_if(revision.code.failedUnits,
                  [&](const FailedUnit& unit) { return overlay.locate(unit.name).empty(); });

    Expected<UnitFilter> filter = UnitFilter::create(options_.include, options_.exclude);
    if (!filter)
        return filter.takeError();
    std::vector<std::string> gone;
    for (const std::string& path : llvm::make_first_range(revision.tree))
        if (const std::string file = joinPath(overlay.root, path);
            overlay.files.contains(file) && isSourceFile(path) && !fs::exists(file) && filter->takes(file))
            gone.push_back(path);
    if (!gone.empty()) {
        Expected<std::map<std::string, std::string>> renames =
            repository_.renamesSince(revision.commit.hash, job);
        if (!renames)
            return renames.takeError();
        for (UnitSource& unit : borrowCommands(gone, *renames, today_.units, overlay.root)) {
            revision.borrowers.insert(unit.path);
            revision.code.units.push_back(std::move(unit));
        }
    }
    for (UnitSource& unit : revision.code.units)
        unit.overlay = revision.overlay;
    return Error::success();
}

Expected<std::shared_ptr<const CommitCode>> RevisionReader::read(const Commit& commit, Job& job) {
    job.report({"Reading commit " + shortHash(commit.hash)});
    Expected<Tree> tree = repository_.treeOf(commit.hash, job);
    if (!tree)
        return tree.takeError();
    Expected<Overlay> overlay = overlayOf(commit, *tree, job);
    if (!overlay)
        return overlay.takeError();
    const auto shared = std::make_shared<Overlay>(std::move(*overlay));
    auto revision = std::make_shared<CommitCode>(CommitCode{commit, std::move(*tree), shared});
    revision->hasOwnBuild =
        !options_.configure.empty() || llvm::any_of(today_.units, std::mem_fn(&UnitSource::isWholeBuild));
    if (Error error =
            revision->hasOwnBuild
                ? listOwnBuild(revision->tree, shared, today_, options_, job).moveInto(revision->code)
                : takeTodaysCommands(*revision, job))
        return error;
    return revision;
}

} // namespace pgolens
