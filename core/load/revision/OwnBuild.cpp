#include "core/load/revision/OwnBuild.h"

#include "core/git/Git.h"
#include "core/load/revision/BlobStore.h"
#include "core/support/Files.h"
#include "core/support/Format.h"
#include "core/toolchain/Words.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <filesystem>

namespace pgolens {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

Error writeTree(const Tree& tree, const std::string& copy, const Job& job) {
    std::vector<std::pair<std::string, Blob>> files(tree.begin(), tree.end());
    // Links go last, so that no file is written through one.
    std::ranges::stable_partition(files, [](const auto& file) { return !file.second.isLink; });
    const auto write = [&](std::size_t index, llvm::StringRef content) -> Error {
        const std::string place = joinPath(copy, files[index].first);
        if (files[index].second.isLink) {
            std::ignore = fs::create_directories(path::parent_path(place));
            return llvm::errorCodeToError(fs::create_link(content, place));
        }
        if (Error error = writeWithFolders(place, content))
            return error;
        return files[index].second.isExecutable
                   ? llvm::errorCodeToError(fs::setPermissions(place, fs::owner_all))
                   : Error::success();
    };
    return Repository::read(llvm::to_vector(llvm::make_second_range(files)), write, job);
}

Error configure(llvm::StringRef command, const std::string& copy, const std::string& commit, const Job& job) {
    const std::vector<std::string> words = wordsOfConfigureCommand(command);
    if (words.empty() ||
        llvm::any_of(words, [](llvm::StringRef word) { return isAnyOf(word, {"&&", "||", ";", "|"}); }))
        return problem(
            "--configure takes one command, which runs without a shell; repeat the option for each step, "
            "or name a script");
    Expected<ProcessResult> result = runProcess({words, copy, withoutGitVariables()}, job);
    if (!result || result->failure.empty())
        return result.takeError();
    constexpr std::size_t shownBytes = 600;
    const llvm::StringRef log = result->errors.empty() ? result->output : result->errors;
    return problem("'" + printable(command) + "' failed on commit " + shortHash(commit) + " (" +
                   result->failure +
                   "): " + printable(llvm::join(llvm::split(log.trim().take_back(shownBytes), '\n'), " ")));
}

/// The files in `copy` that the tree lacks, by their path below it.
std::vector<std::string> generatedIn(const std::string& copy, const Tree& tree) {
    std::vector<std::string> files;
    std::error_code failure;
    for (fs::recursive_directory_iterator entry(copy, failure, /*follow_symlinks=*/false), end;
         entry != end && !failure; entry.increment(failure))
        if (std::string file = entry->path().substr(copy.size() + 1);
            !tree.contains(file) && fs::is_regular_file(entry->path()))
            files.push_back(std::move(file));
    std::ranges::sort(files);
    return files;
}

/// The revision's counterparts of today's build descriptions: in the same place, or else made under that
/// name.
Expected<std::vector<std::string>> descriptionsIn(const std::string& copy,
                                                  llvm::ArrayRef<std::string> generated,
                                                  const CodeList& today, const Overlay& overlay) {
    std::vector<std::string> descriptions;
    for (const std::string& description : today.databases) {
        const std::string folder = withoutLinks(path::parent_path(description).str());
        const llvm::StringRef name = path::filename(description);
        const auto* made = llvm::find_if(generated, [&](llvm::StringRef file) {
            return llvm::is_contained({name, llvm::StringRef("compile_commands.json")}, path::filename(file));
        });
        llvm::SmallString<256> place(joinPath(folder, name));
        if (path::replace_path_prefix(place, overlay.root + '/', copy + '/') && fs::exists(place))
            descriptions.emplace_back(place);
        else if (made != generated.end())
            descriptions.push_back(joinPath(copy, *made));
        else
            return problem(
                "the tree of commit " + shortHash(overlay.commit) + " has no " + name +
                "; a command given with --configure runs at the top of that tree, and must write it "
                "there, as 'cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON' does");
    }
    return descriptions;
}

/// The checkout's folder as today's commands spell it, which may be through a link.
std::string spelledRoot(const CodeList& today, const std::string& root) {
    for (const UnitSource& unit : today.units)
        for (llvm::StringRef folder = unit.path; !folder.empty(); folder = path::parent_path(folder))
            if (fs::equivalent(folder, root))
                return std::filesystem::path(folder.str()).lexically_normal().string();
    return root;
}

std::string replaced(llvm::StringRef text, llvm::StringRef from, llvm::StringRef to) {
    return llvm::join(llvm::split(text, from), to);
}

/// A project that does not commit its Cargo.lock is built with today's.
void borrowLockFile(llvm::StringRef folder, const std::string& copy, const std::string& root) {
    for (; folder.starts_with(copy); folder = path::parent_path(folder))
        if (const std::string lock = joinPath(folder, "Cargo.lock"); !fs::exists(lock))
            std::ignore = fs::copy_file(root + lock.substr(copy.size()), lock);
}

} // namespace

std::vector<std::string> wordsOfConfigureCommand(llvm::StringRef command) {
    return takeShellLine(command);
}

Expected<CodeList> listOwnBuild(const Tree& tree, const std::shared_ptr<Overlay>& overlay,
                                const CodeList& today, const CodeOptions& options, Job& job) {
    Expected<TemporaryFolder> folder = TemporaryFolder::create();
    if (!folder)
        return folder.takeError();
    // A build may go by its folder's name.
    const std::string copy = joinPath(withoutLinks(folder->path()), path::filename(overlay->root));
    using Storage = std::pair<std::shared_ptr<const void>, TemporaryFolder>;
    overlay->storage = std::make_shared<const Storage>(overlay->storage, std::move(*folder));
    if (Error error = writeTree(tree, copy, job))
        return error;
    job.report({"Configuring commit " + shortHash(overlay->commit)});
    for (const std::string& command : options.configure)
        if (Error error = configure(command, copy, overlay->commit, job))
            return error;

    const std::vector<std::string> generated = generatedIn(copy, tree);
    for (const std::string& file : generated)
        overlay->files[joinPath(overlay->root, file)] = joinPath(copy, file);
    Expected<std::vector<std::string>> descriptions = descriptionsIn(copy, generated, today, *overlay);
    if (!descriptions)
        return descriptions.takeError();
    // The globs are for the checkout's paths.
    CodeOptions inCopy = options;
    inCopy.onlyWith.clear();
    const std::string root = spelledRoot(today, overlay->root);
    for (std::vector<std::string>* globs : {&inCopy.include, &inCopy.exclude})
        for (std::string& glob : *globs)
            glob = replaced(glob, root + '/', copy + '/');
    Expected<CodeList> code = listCode(*descriptions, inCopy);
    if (!code)
        return code;
    for (UnitSource& unit : code->units) {
        unit.overlay = overlay;
        // Cargo builds in the copy. Rust's symbols do not depend on where a workspace is.
        if (unit.isWholeBuild()) {
            borrowLockFile(unit.directory, copy, overlay->root);
            continue;
        }
        for (std::string& word : unit.command)
            word = replaced(word, copy, root);
        unit.path = replaced(unit.path, copy, root);
        if (std::string directory = replaced(unit.directory, copy, root); fs::is_directory(directory))
            unit.directory = std::move(directory);
    }
    return code;
}

} // namespace pgolens
