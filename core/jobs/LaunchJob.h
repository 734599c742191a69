#pragma once

#include "core/jobs/SnapshotJob.h"

// pgolens as the launcher of a build's commands. They run in the working folder, and keep their streams.
namespace pgolens {

/// Runs a compile command. With `usesPlugin`, and if the command runs a stage that `request` wants, this also
/// writes OBJECT.pgosnap and returns true. What the plugin has not saved, as after a cache hit, is then made
/// from the command.
Expected<bool> launchCompile(llvm::ArrayRef<std::string> command, bool usesPlugin,
                             const SnapshotRequest& request, Job& job);

/// Runs a link command, and writes OUTPUT.link.pgosnap with the code that the CS layer meets in it. Without
/// LTO that holds no unit. Returns warnings.
Expected<std::vector<std::string>> launchLink(llvm::ArrayRef<std::string> command, Job& job);

} // namespace pgolens
