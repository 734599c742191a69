#pragma once

#include "core/toolchain/clang/FrontEndJob.h"

namespace pgolens {

/// A precompiled header that a job names, and that is built. It saves most of the front end's time, but may
/// be out of date, or made under other macros than those of the profile flags.
class PrecompiledHeader {
public:
    static std::optional<PrecompiledHeader> of(const FrontEndJob& job);

    const std::string& path() const { return path_; }
    /// Whether it and all that it includes are system headers, as CMake's are.
    bool isSystemHeader() const;
    /// Whether a compilation with it, which clang accepted, saw what one with the headers themselves would.
    /// `files` are those of its dependency file, in their order, and `source` is the unit's own.
    bool wasValid(llvm::ArrayRef<std::string> files, const std::string& source) const;

private:
    explicit PrecompiledHeader(std::string path) : path_(std::move(path)) {}

    std::string path_;
};

} // namespace pgolens
