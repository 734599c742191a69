#include "core/program/Overlay.h"

#include <filesystem>

namespace pgolens {

std::string withoutLinks(const std::string& path) {
    std::error_code failure;
    const std::filesystem::path real = std::filesystem::weakly_canonical(path, failure);
    return failure ? path : real.string();
}

std::string Overlay::locate(const std::string& path) const {
    // A link of today's may itself differ in the revision, so the path as it stands goes first.
    auto found = files.find(std::filesystem::path(path).lexically_normal().string());
    if (found == files.end())
        found = files.find(withoutLinks(path));
    return found == files.end() ? path : found->second;
}

} // namespace pgolens
