#pragma once

#include "core/support/Problem.h"
#include "core/toolchain/Words.h"

#include <memory>

namespace llvm {
class Module;
} // namespace llvm

namespace pgolens {

/// Follows one pipeline of the host.
class Watcher {
public:
    virtual ~Watcher() = default;

    /// Called before each pass over the whole module, which it leaves as it is. It is not called again after
    /// an error.
    virtual Error beforePass(llvm::StringRef pass, llvm::Module& module) = 0;
};

/// `command` is the host's. The result is null if there is nothing to follow. A link has a watcher for each
/// module, and they run in several threads.
Expected<std::unique_ptr<Watcher>> watchCompile(const Words& command);
Expected<std::unique_ptr<Watcher>> watchLink(const Words& command);

/// Tells the user that there is no snapshot, and why. The host goes on.
void warnOfNoSnapshot(Error cause);

/// Whether the pass makes or loads a layer of an IR-level instrumentation profile.
inline bool countsBlocks(llvm::StringRef pass) {
    return pass == "PGOInstrumentationGen" || pass == "PGOInstrumentationUse";
}

} // namespace pgolens
