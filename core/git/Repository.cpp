#include "core/git/Repository.h"

#include "core/git/Git.h"
#include "core/support/Files.h"
#include "core/support/Format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace pgolens {
namespace {

namespace fs = llvm::sys::fs;
using llvm::StringRef;

constexpr llvm::StringLiteral submoduleMode = "160000";
constexpr StringRef unshallowAdvice = "this is a shallow clone. Fetch its history with 'git fetch "
                                      "--unshallow' (in GitHub Actions, check out with "
                                      "'fetch-depth: 0')";

llvm::SmallVector<StringRef> partsOf(StringRef text, char separator) {
    llvm::SmallVector<StringRef> parts;
    text.split(parts, separator, /*MaxSplit=*/-1, /*KeepEmpty=*/false);
    return parts;
}

Blob blobOf(StringRef mode, StringRef id, const std::string& repository) {
    return {id.str(), repository, mode == "120000", mode == "100755"};
}

bool isCheckedOut(const std::string& submodule) {
    return fs::exists(joinPath(submodule, ".git"));
}

Expected<std::vector<Commit>> listCommits(const std::string& root, std::vector<std::string> arguments,
                                          const Job& job) {
    arguments.insert(arguments.begin(), {"rev-list", "--encoding=UTF-8", "--format=%ct %s"});
    arguments.emplace_back("--");
    Expected<std::string> text = askGit(root, arguments, job);
    if (!text)
        return text.takeError();
    std::vector<Commit> commits;
    for (StringRef line : partsOf(*text, '\n')) {
        if (line.consume_front("commit "))
            commits.push_back({line.str()});
        else if (!commits.empty() && !line.consumeInteger(10, commits.back().time))
            commits.back().subject = printable(line.trim());
    }
    return commits;
}

/// Where git keeps a submodule of `commit`, even one that has been moved or removed since; empty if nowhere.
std::string findSubmodule(const std::string& parent, const std::string& commit, StringRef path,
                          const Job& job) {
    const auto ask = [&](llvm::ArrayRef<std::string> arguments) {
        return llvm::expectedToOptional(askGit(parent, arguments, job)).value_or("");
    };
    if (const std::string folder = joinPath(parent, path); isCheckedOut(folder))
        return folder;
    const std::string settings = ask({"config", "-z", "--blob", commit + ":.gitmodules", "--list"});
    for (const StringRef setting : partsOf(settings, '\0')) {
        auto [name, value] = setting.split('\n');
        if (value != path || !name.consume_front("submodule.") || !name.consume_back(".path"))
            continue;
        const std::string store = ask({"rev-parse", "--git-path", "modules/" + name.str()});
        if (std::string folder = absolutePath(StringRef(store).trim('\n'), parent);
            !store.empty() && fs::exists(folder))
            return folder;
    }
    return {};
}

/// The store of a removed submodule still names its work tree, which git would fail to enter.
std::vector<std::string> inStore(const std::string& repository, std::vector<std::string> arguments) {
    if (!isCheckedOut(repository))
        arguments.insert(arguments.begin(), {"--git-dir=.", "--work-tree=."});
    return arguments;
}

Error addTree(const std::string& repository, const std::string& commit, const std::string& prefix, Tree& tree,
              const Job& job) {
    Expected<std::string> text =
        askGit(repository, inStore(repository, {"ls-tree", "-r", "-z", "--full-tree", commit}), job);
    if (!text && !prefix.empty() && !job.isCancelled()) {
        llvm::consumeError(text.takeError());
        return fileProblem(repository, "this submodule lacks its commit " + shortHash(commit) +
                                           "; run 'git fetch' in it, with '--unshallow' if it is shallow");
    }
    if (!text)
        return text.takeError();
    for (const StringRef entry : partsOf(*text, '\0')) {
        // "MODE TYPE ID\tPATH"
        const auto [fields, path] = entry.split('\t');
        const StringRef mode = fields.split(' ').first;
        const StringRef id = fields.rsplit(' ').second;
        // git itself would refuse to check such a path out.
        if (llvm::is_contained(partsOf(path, '/'), ".."))
            continue;
        if (mode != submoduleMode)
            tree[prefix + path.str()] = blobOf(mode, id, repository);
        else if (const std::string submodule = findSubmodule(repository, commit, path, job);
                 !submodule.empty())
            if (Error error = addTree(submodule, id.str(), prefix + path.str() + '/', tree, job))
                return error;
    }
    return Error::success();
}

Error addCheckedOut(const std::string& repository, const std::string& prefix, Tree& tree, const Job& job) {
    Expected<std::string> index = askGit(repository, {"ls-files", "-z", "--stage", "-v"}, job);
    if (!index)
        return index.takeError();
    Expected<std::string> edited =
        askGit(repository, {"diff-files", "-z", "--name-only", "--ignore-submodules"}, job);
    if (!edited)
        return edited.takeError();
    for (const StringRef entry : partsOf(*index, '\0')) {
        // "TAG MODE ID STAGE\tPATH". Any other tag than H means that git does not watch the file.
        const auto [head, path] = entry.split('\t');
        const llvm::SmallVector<StringRef> fields = partsOf(head, ' ');
        if (fields.size() != 4)
            continue;
        if (fields[1] != submoduleMode)
            tree[prefix + path.str()] = blobOf(fields[1], fields[0] == "H" ? fields[2] : "", repository);
        else if (const std::string submodule = joinPath(repository, path); isCheckedOut(submodule))
            if (Error error = addCheckedOut(submodule, prefix + path.str() + '/', tree, job))
                return error;
    }
    for (const StringRef path : partsOf(*edited, '\0'))
        if (const auto file = tree.find(prefix + path.str()); file != tree.end())
            file->second.id.clear();
    return Error::success();
}

} // namespace

std::string shortHash(StringRef hash) {
    return hash.take_front(10).str();
}

Expected<Repository> Repository::around(const std::string& path, const Job& job) {
    const std::string folder =
        fs::is_directory(path) ? path : llvm::sys::path::parent_path(absolutePath(path)).str();
    Expected<ProcessResult> answer =
        runGit(folder, {"rev-parse", "--show-superproject-working-tree", "--show-toplevel"}, job);
    if (!answer)
        return job.isCancelled()
                   ? answer.takeError()
                   : problem(llvm::toString(answer.takeError()) + "; install git to read revisions");
    const llvm::SmallVector<StringRef> roots = partsOf(answer->output, '\n');
    if (answer->failure.empty() && !roots.empty())
        return roots.size() > 1 ? around(roots.front().str(), job) : Repository(roots.front().str());
    if (!StringRef(answer->errors).contains("not a git repository"))
        return fileProblem(folder, "git cannot read this checkout: " +
                                       printable(llvm::join(partsOf(answer->errors, '\n'), " ")));
    return fileProblem(folder,
                       "this folder is not in a git repository, so it has no revisions. Build from a git "
                       "clone, or give a snapshot or a copy of the trained code as the baseline");
}

std::string Repository::nearestRoot(const std::string& path) {
    llvm::SmallString<256> real;
    std::ignore = fs::real_path(path, real);
    StringRef root = real;
    while (!root.empty() && !isCheckedOut(root.str()))
        root = llvm::sys::path::parent_path(root);
    return root.str();
}

bool Repository::isShallow(const Job& job) const {
    return llvm::expectedToOptional(askGit(root_, {"rev-parse", "--is-shallow-repository"}, job)) == "true\n";
}

Expected<Commit> Repository::resolve(const std::string& revision, const Job& job) const {
    if (revision.empty())
        return problem("a git revision is missing; name a commit, a tag or a branch, as in git:v1.0");
    // In two steps, since a suffix would become a part of a search such as ":/text".
    std::string name = revision;
    for (const char* suffix : {"", "^{commit}"}) {
        Expected<ProcessResult> answer =
            runGit(root_, {"rev-parse", "--verify", "--quiet", "--end-of-options", name + suffix}, job);
        if (!answer)
            return answer.takeError();
        name = StringRef(answer->output).trim().str();
        if (!answer->failure.empty() || !llvm::all_of(name, llvm::isHexDigit))
            return fileProblem(root_,
                               "git knows no commit '" + printable(revision) + "' here; " +
                                   (isShallow(job) ? unshallowAdvice
                                                   : StringRef("check the name with 'git log', or get the "
                                                               "commit with 'git fetch --tags'")));
    }
    Expected<std::vector<Commit>> commits = listCommits(root_, {"--max-count=1", name}, job);
    if (!commits)
        return commits.takeError();
    return commits->empty() ? Commit{name} : std::move(commits->front());
}

Expected<Commit> Repository::mergeBase(const Commit& one, const Commit& other, const Job& job) const {
    Expected<ProcessResult> answer = runGit(root_, {"merge-base", one.hash, other.hash}, job);
    if (!answer)
        return answer.takeError();
    if (answer->failure.empty())
        return resolve(StringRef(answer->output).trim().str(), job);
    return fileProblem(root_,
                       shortHash(one.hash) + " and " + shortHash(other.hash) + " share no history here; " +
                           (isShallow(job) ? unshallowAdvice : StringRef("name a commit of this project")));
}

Expected<Commit> Repository::forkFrom(const std::string& revision, const Job& job) const {
    Expected<Commit> other = resolve(revision, job);
    if (!other)
        return other;
    Expected<Commit> head = resolve("HEAD", job);
    return head ? mergeBase(*other, *head, job) : head.takeError();
}

Expected<std::vector<Commit>> Repository::firstParentsBetween(const Commit& first, const Commit& last,
                                                              const Job& job) const {
    // A shallow clone may have both, and lack the commits between them.
    if (Error error = mergeBase(first, last, job).takeError())
        return error;
    return listCommits(root_, {"--first-parent", "--reverse", last.hash, "^" + first.hash}, job);
}

Expected<Tree> Repository::treeOf(const std::string& commit, const Job& job) const {
    Tree tree;
    if (Error error = addTree(root_, commit, "", tree, job))
        return error;
    return tree;
}

Expected<Tree> Repository::checkedOutTree(const Job& job) const {
    Tree tree;
    if (Error error = addCheckedOut(root_, "", tree, job))
        return error;
    return tree;
}

Expected<std::set<std::string>> Repository::uncommittedPaths(const Job& job) const {
    Expected<std::string> text = askGit(root_,
                                        {"status", "--porcelain", "-z", "--no-renames",
                                         "--untracked-files=no", "--ignore-submodules=untracked"},
                                        job);
    if (!text)
        return text.takeError();
    std::set<std::string> paths;
    for (const StringRef entry : partsOf(*text, '\0'))
        paths.insert(entry.substr(StringRef("XY ").size()).str());
    return paths;
}

bool Repository::ignores(const std::string& path, const Job& job) const {
    const std::string folder = llvm::sys::path::parent_path(path).str();
    return !llvm::errorToBool(askGit(folder, {"check-ignore", "--quiet", "--", path}, job).takeError());
}

Expected<std::map<std::string, std::string>> Repository::renamesSince(const std::string& commit,
                                                                      const Job& job) const {
    Expected<std::string> text = askGit(
        root_, {"diff-index", "-z", "--cached", "--name-status", "-M", "--diff-filter=R", commit, "--"}, job);
    if (!text)
        return text.takeError();
    // Each has its status, the old path and the new one.
    const llvm::SmallVector<StringRef> fields = partsOf(*text, '\0');
    std::map<std::string, std::string> renames;
    for (std::size_t index = 0; index + 2 < fields.size(); index += 3)
        renames[fields[index + 1].str()] = fields[index + 2].str();
    return renames;
}

Error Repository::read(llvm::ArrayRef<Blob> blobs, llvm::function_ref<Error(std::size_t, StringRef)> take,
                       const Job& job) {
    // Bounds the memory for a whole tree.
    constexpr std::size_t mostAtOnce = 500;
    for (std::size_t next = 0; next < blobs.size();) {
        const std::string& repository = blobs[next].repository;
        const llvm::ArrayRef<Blob> batch =
            blobs.drop_front(next).take_front(mostAtOnce).take_while([&](const Blob& blob) {
                return blob.repository == repository;
            });
        std::string ids;
        for (const Blob& blob : batch)
            ids += blob.id + '\n';
        Expected<std::string> text =
            askGit(repository, inStore(repository, {"cat-file", "--batch"}), job, std::move(ids));
        if (!text)
            return text.takeError();
        StringRef rest = *text;
        for (const Blob& blob : batch) {
            // "ID blob SIZE\nCONTENT\n"
            const auto [header, content] = rest.split('\n');
            std::size_t size = 0;
            if (header.rsplit(' ').second.getAsInteger(10, size) || size >= content.size())
                return fileProblem(repository, "git lacks the file content " + blob.id + "; run 'git fetch'");
            if (Error error = take(next++, content.take_front(size)))
                return error;
            rest = content.drop_front(size + 1);
        }
    }
    return Error::success();
}

} // namespace pgolens
