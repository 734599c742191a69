#pragma once

#include "core/annotate/UnitRequest.h"
#include "core/load/ProfileLayers.h"
#include "core/project/Inputs.h"
#include "core/support/Files.h"

namespace pgolens {

/// The layers of the given profiles, each repaired for the given code.
Expected<std::vector<ProfileLayer>> repairedLayers(const Inputs& inputs, const Decisions& decisions,
                                                   Job& job);

/// Profiles and thresholds in the form that LLVM's loader passes take. The files last as long as it does.
class LoaderInputs {
public:
    /// Refuses layers that a compiler cannot load, or not together.
    static Expected<LoaderInputs> prepare(llvm::ArrayRef<ProfileLayer> layers, const MatchOptions& options,
                                          const std::string& remapFile, Job& job);

    const LoaderFiles& files() const { return files_; }
    const std::vector<std::string>& llvmOptions() const { return llvmOptions_; }
    const std::vector<std::string>& warnings() const { return warnings_; }

    /// A message of LLVM's, with the user's files in place of their temporary copies.
    std::string inUsersTerms(std::string message) const;

private:
    explicit LoaderInputs(TemporaryFolder folder) : folder_(std::move(folder)) {}

    Error addCounts(const ProfileLayer& layer, Job& job);
    Error addAllocations(const ProfileLayer& layer, const MatchOptions& options, Job& job);
    Error addRemapping(const std::string& path);
    Error addFile(const Profile& profile, const std::string& origin, std::string& file, Job& job);

    TemporaryFolder folder_;
    LoaderFiles files_;
    std::vector<std::string> llvmOptions_;
    std::vector<std::string> warnings_;
    /// From a file in `files_` to the user's.
    std::map<std::string, std::string> origins_;
};

} // namespace pgolens
