#pragma once

#include "core/load/ProfileOptions.h"
#include "core/profile/Profile.h"
#include "core/support/Files.h"
#include "core/support/Job.h"

namespace pgolens {

class OutputGroup;

using LoadedProfile = Expected<std::shared_ptr<const Profile>>;

/// Reads a profile of any kind and format. LLVM's readers run in a worker process.
/// A file that lacks `options.kind` is refused.
LoadedProfile loadProfile(const std::string& path, const ProfileOptions& options, Job& job);
/// The same for each path. Raw files share a worker, whose start costs more than reading a small one.
std::vector<LoadedProfile> loadProfiles(llvm::ArrayRef<std::string> paths, const ProfileOptions& options,
                                        Job& job);

enum class ProfileFormat : std::uint8_t {
    /// Indexed instrumentation with MemProf version 4, or extended-binary samples.
    Binary,
    /// LLVM's text formats; YAML for MemProf.
    Text,
};

/// Writes every layer of `profile` to `path`, atomically. An index gets `indexVersion`, or else the best.
Error saveProfile(const Profile& profile, const std::string& path, ProfileFormat format, Job& job,
                  std::optional<unsigned> indexVersion = std::nullopt);
/// The same, as one of several outputs.
Error saveProfile(const Profile& profile, const std::string& path, ProfileFormat format, OutputGroup& outputs,
                  Job& job, std::optional<unsigned> indexVersion = std::nullopt);

/// The path of a file from which LLVM's loader passes take `profile`: its own file where they can read that,
/// else a new one in `folder`. A sample profile keeps its format, which LLVM's figures depend on.
Expected<std::string> fileForLoader(const Profile& profile, const TemporaryFolder& folder, Job& job);

} // namespace pgolens
