#include "core/support/Leftovers.h"

#include <chrono>
#include <csignal>
#include <filesystem>
#include <thread>

namespace pgolens {
namespace {

/// A program that was just killed may still add a file to a folder, which then fails to go.
void removeTree(const std::string& path) {
    constexpr int attempts = 5;
    std::error_code failure;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        std::filesystem::remove_all(path, failure);
        if (failure != std::errc::directory_not_empty)
            return;
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
}

} // namespace

Leftovers& leftovers() {
    // Never destroyed: a signal may come while the process exits.
    static Leftovers& all = *new Leftovers;
    return all;
}

void removeTemporary(const std::string& path) {
    removeTree(path);
    const std::scoped_lock lock(leftovers().mutex);
    leftovers().paths.erase(path);
}

void clearLeftoversForGood() {
    Leftovers& all = leftovers();
    all.mutex.lock();
    for (const pid_t child : all.children)
        ::kill(-child, SIGKILL);
    for (const std::string& path : all.paths)
        removeTree(path);
}

} // namespace pgolens
