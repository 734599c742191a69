#pragma once

#include "core/program/Overlay.h"
#include "core/support/Problem.h"
#include "core/toolchain/clang/FrontEndJob.h"

#include <llvm/ADT/ArrayRef.h>

#include <set>

namespace pgolens {

/// An overlay as clang's `-ivfsoverlay` takes it. Clang compares paths as they are spelled, so each file is
/// listed under every spelling by which the compilation is known to reach it.
class OverlayFile {
public:
    OverlayFile(const Overlay& overlay, std::string path) : overlay_(overlay), path_(std::move(path)) {}

    /// The driver insists on finding its input on the disk. If `source` has gone from there, this puts the
    /// overlay's file into the command, and returns the word that it replaced.
    std::string standInForInput(Words& command, const std::string& source) const;
    /// Writes the overlay for the folders that the job names, and has the job use it.
    Error addTo(FrontEndJob& job);

    /// Takes note of the links in these absolute paths of files or folders. Returns whether the overlay must
    /// be written again, since one of them is an overlaid file under a new spelling.
    bool addSpellings(llvm::ArrayRef<std::string> paths);
    Error write();

private:
    const Overlay& overlay_;
    std::string path_;
    /// Pairs of a real path and a link to it.
    std::set<std::pair<std::string, std::string>> links_;
    std::set<std::string> listed_;
};

} // namespace pgolens
