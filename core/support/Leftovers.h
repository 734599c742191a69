#pragma once

#include <mutex>
#include <set>
#include <string>
#include <sys/types.h>

namespace pgolens {

/// What must not outlast this process if it is ended from outside.
struct Leftovers {
    /// Hold it while a path or a child is made and listed, so that neither is missed.
    std::mutex mutex;
    /// Temporary files and folders.
    std::set<std::string> paths;
    /// Running children. Each leads a process group.
    std::set<pid_t> children;
};

Leftovers& leftovers();

/// Removes a temporary file or folder, and takes it off the list.
void removeTemporary(const std::string& path);

/// Kills the children and removes the paths. The mutex stays locked, so the process has to end next.
void clearLeftoversForGood();

} // namespace pgolens
