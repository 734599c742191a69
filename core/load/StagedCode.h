#pragma once

#include "core/load/CodeLoader.h"
#include "core/profile/Profile.h"
#include "core/support/Files.h"

#include <map>

namespace pgolens {

struct CommitCode;

/// The code as the loader of one layer of a profile meets it.
struct LayerCode {
    /// Null without paths, and if there is a reason below.
    std::shared_ptr<const Program> program;
    /// Why the given code cannot show that, and what would.
    std::string whyUnchecked;
};

/// Code that is loaded once for each stage at which it is needed, and for each earlier layer that shapes it.
class StagedCode {
public:
    /// A "git:REV" among `paths` is compiled with the commands of `today`.
    StagedCode(std::vector<std::string> paths, CodeOptions options, std::vector<std::string> today = {})
        : paths_(std::move(paths)), today_(std::move(today)), options_(std::move(options)) {}

    /// From now on the code is that of `revision`. Only the units that differ from the last one's are read.
    void setRevision(std::shared_ptr<const CommitCode> revision);
    /// Null unless the code is that of a commit, and has been loaded.
    const std::shared_ptr<const CommitCode>& revision() const { return revision_; }

    const std::vector<std::string>& paths() const { return paths_; }
    Expected<LayerCode> forLayer(const Profile& profile, ProfileKind kind, Job& job);
    /// Those of every stage that was loaded.
    std::vector<FailedUnit> failedUnits() const;

private:
    Expected<CodeList> list(Job& job);

    std::vector<std::string> paths_;
    std::vector<std::string> today_;
    std::shared_ptr<const CommitCode> revision_;
    CodeOptions options_;
    /// By stage, and by the digest of the earlier layer if there is one.
    std::map<std::pair<Stage, std::string>, LayerCode> loaded_;
    /// By the same keys: what an earlier revision has in common with this one.
    std::map<std::pair<Stage, std::string>, std::vector<std::shared_ptr<const Unit>>> unchanged_;
};

/// The same for code that is already listed, without keeping it.
Expected<LayerCode> loadForLayer(CodeList code, const Profile& profile, ProfileKind kind,
                                 const CodeOptions& options, Job& job);

/// Writes the layer that the compiler applies before `kind` to `folder`, and has `units` apply it.
Error applyEarlierLayer(const Profile& profile, ProfileKind kind, const TemporaryFolder& folder,
                        llvm::MutableArrayRef<UnitSource> units, Job& job);

} // namespace pgolens
