#pragma once

#include <map>
#include <memory>
#include <string>

namespace pgolens {

/// Another revision of a checkout, as the files in which it differs from the disk. A compiler that looks
/// through it reads that revision under today's paths, which local functions' names and `__FILE__` depend on.
struct Overlay {
    /// The checkout's folder, without links.
    std::string root;
    std::string commit;
    /// From a path under `root` to the file that has its content in the revision; to "" if the revision lacks
    /// it.
    std::map<std::string, std::string> files;
    /// Keeps those files.
    std::shared_ptr<const void> storage;

    /// Where to read the file that has the absolute `path` in the revision; empty if it has none.
    std::string locate(const std::string& path) const;
};

/// `path` itself if there is no overlay.
inline std::string locate(const Overlay* overlay, const std::string& path) {
    return overlay ? overlay->locate(path) : path;
}

/// An absolute path without links, "." or "..". The file need not exist.
std::string withoutLinks(const std::string& path);

} // namespace pgolens
