#pragma once

#include "core/toolchain/clang/CommandLine.h"

#include <llvm/ADT/StringMap.h>

namespace pgolens {

/// The absolute path after the command's `-o`; empty if it has none.
std::string outputOf(const Invocation& invocation);

/// The links of a compile database. Ninja lists them; CMake and Meson do not.
class LinkCommands {
public:
    /// Passes over a command that is no link.
    void add(const Invocation& invocation);

    /// See `BuildFacts::linkFlags`. They are those of the link that names `object`, or of the only link.
    std::optional<Words> flagsFor(llvm::StringRef object) const;

private:
    std::vector<Words> links_;
    llvm::StringMap<std::size_t> linkOfObject_;
};

} // namespace pgolens
