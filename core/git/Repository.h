#pragma once

#include "core/support/Job.h"
#include "core/support/Problem.h"

#include <llvm/ADT/ArrayRef.h>

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace pgolens {

struct Commit {
    std::string hash;
    std::string subject;
    /// When it was committed, in seconds since 1970.
    std::int64_t time = 0;
};

/// As much of a commit's hash as people need.
std::string shortHash(llvm::StringRef hash);

/// One version of one file.
struct Blob {
    /// Empty for a file of the checkout that may have been edited.
    std::string id;
    /// The folder that git is run in to read it: the checkout, or a submodule.
    std::string repository;
    bool isLink = false;
    bool isExecutable = false;

    bool hasContentOf(const Blob& other) const { return !id.empty() && id == other.id; }
};

/// Files by their path below the checkout's root. Those of submodules are among them.
using Tree = std::map<std::string, Blob>;

/// A git checkout, read through the `git` program. Nothing here changes it or its index.
class Repository {
public:
    /// The one that holds `path`, a file or a folder. For a path in a submodule, that is the outermost one.
    static Expected<Repository> around(const std::string& path, const Job& job);

    /// The nearest folder from `path` upwards that has a ".git"; empty if there is none. It runs nothing.
    static std::string nearestRoot(const std::string& path);

    /// Without links.
    const std::string& root() const { return root_; }

    /// `revision` is anything that git takes for a commit.
    Expected<Commit> resolve(const std::string& revision, const Job& job) const;
    /// The latest commit that both `revision` and HEAD descend from.
    Expected<Commit> forkFrom(const std::string& revision, const Job& job) const;
    /// `last` and its first parents, oldest first, without those that `first` descends from.
    Expected<std::vector<Commit>> firstParentsBetween(const Commit& first, const Commit& last,
                                                      const Job& job) const;

    /// A submodule that was never checked out is left out, since the build then does without it.
    Expected<Tree> treeOf(const std::string& commit, const Job& job) const;
    /// The tracked files as they are on disk.
    Expected<Tree> checkedOutTree(const Job& job) const;
    /// The tracked files that differ from HEAD in content, and the submodules that hold such files.
    Expected<std::set<std::string>> uncommittedPaths(const Job& job) const;
    bool ignores(const std::string& path, const Job& job) const;
    /// From a file's path in `commit` to its path today, for those that git finds renamed.
    Expected<std::map<std::string, std::string>> renamesSince(const std::string& commit,
                                                              const Job& job) const;

    /// Calls `take` with the index and the content of each.
    static Error read(llvm::ArrayRef<Blob> blobs,
                      llvm::function_ref<Error(std::size_t, llvm::StringRef)> take, const Job& job);

private:
    explicit Repository(std::string root) : root_(std::move(root)) {}
    bool isShallow(const Job& job) const;
    Expected<Commit> mergeBase(const Commit& one, const Commit& other, const Job& job) const;

    std::string root_;
};

} // namespace pgolens
