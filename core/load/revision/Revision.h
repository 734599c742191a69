#pragma once

#include "core/git/Repository.h"
#include "core/load/CodeLoader.h"
#include "core/load/revision/BlobStore.h"
#include "core/program/Overlay.h"

#include <optional>
#include <set>

namespace pgolens {

/// The "v1.0" of "git:v1.0"; nothing for the name of a file.
std::optional<std::string> revisionIn(llvm::StringRef argument);

/// The code of one commit. Nothing has been compiled yet.
struct CommitCode {
    Commit commit;
    Tree tree;
    std::shared_ptr<const Overlay> overlay;
    CodeList code;
    /// Whether its commands come from its own build description, and not from today's.
    bool hasOwnBuild = false;
    /// The source files that today's build lacks, and that run with a neighbour's command. They may never
    /// have been built.
    std::set<std::string> borrowers;
};

/// Derives the code of other commits from today's build.
class RevisionReader {
public:
    /// `code` names today's build, which must be of a git checkout.
    static Expected<std::shared_ptr<RevisionReader>> open(llvm::ArrayRef<std::string> code,
                                                          const CodeOptions& options, const Job& job);

    RevisionReader(Repository repository, Tree checkedOut, CodeList today, CodeOptions options,
                   BlobStore store);

    const Repository& repository() const { return repository_; }
    /// With `CodeOptions::configure`, or for Cargo, this writes the whole tree to a temporary folder.
    Expected<std::shared_ptr<const CommitCode>> read(const Commit& commit, Job& job);

private:
    Expected<Overlay> overlayOf(const Commit& commit, const Tree& tree, const Job& job);
    Error takeTodaysCommands(CommitCode& revision, const Job& job) const;
    bool isNewToday(const UnitSource& unit, const Overlay& overlay, const Job& job) const;

    Repository repository_;
    Tree checkedOut_;
    CodeList today_;
    CodeOptions options_;
    BlobStore store_;
};

} // namespace pgolens
