#pragma once

#include "core/load/CodeLoader.h"
#include "core/profile/Profile.h"
#include "core/support/Files.h"

#include <map>

namespace pgolens {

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
    StagedCode(std::vector<std::string> paths, CodeOptions options)
        : paths_(std::move(paths)), options_(std::move(options)) {}

    const std::vector<std::string>& paths() const { return paths_; }
    Expected<LayerCode> forLayer(const Profile& profile, ProfileKind kind, Job& job);
    /// Those of every stage that was loaded.
    std::vector<FailedUnit> failedUnits() const;

private:
    std::vector<std::string> paths_;
    CodeOptions options_;
    /// By stage, and by the digest of the earlier layer if there is one.
    std::map<std::pair<Stage, std::string>, LayerCode> loaded_;
};

/// The same for code that is already listed, without keeping it.
Expected<LayerCode> loadForLayer(CodeList code, const Profile& profile, ProfileKind kind,
                                 const CodeOptions& options, Job& job);

/// Writes the layer that the compiler applies before `kind` to `folder`, and has `units` apply it.
Error applyEarlierLayer(const Profile& profile, ProfileKind kind, const TemporaryFolder& folder,
                        llvm::MutableArrayRef<UnitSource> units, Job& job);

} // namespace pgolens
