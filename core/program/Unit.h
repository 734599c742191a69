#pragma once

#include "core/program/BuildFacts.h"
#include "core/program/FunctionList.h"
#include "core/program/Stage.h"
#include "core/program/UnitSource.h"

#include <string>
#include <vector>

namespace pgolens {

struct ProbeDescriptor {
    Name function;
    Guid guid = 0;
    std::uint64_t checksum = 0;
};

/// How far along the pipeline the given IR seemed to be before any replay.
enum class IrState : std::uint8_t {
    FrontEnd,
    /// The early clean-up has run, so it may be at a loader.
    Simplified,
    /// Past the main inliner, and so past every loader.
    Optimized,
    Instrumented,
    Annotated,
    /// From the front end at -O0, which marks functions so that no pass touches them.
    ForO0,
};

/// The facts of one translation unit at one stage. They depend on no other unit and on no profile.
struct Unit {
    /// The module's source file, as it was given to the compiler.
    Name name;
    /// What relative file names in debug information are relative to.
    Name directory;
    /// A snapshot keeps no path and no command, so there `path` is the snapshot's own.
    UnitSource source;
    bool isFromSnapshot = false;
    /// Whether the facts come from running the unit's compile command, and so from its compiler's own
    /// pipeline.
    bool isFromCommand = false;
    /// As in `llvm.ident`; empty if unknown.
    std::string compiler;
    /// The major version of the clang that made the IR, or of the LLVM of a rustc that cargo ran; 0 if
    /// unknown.
    unsigned compilerVersion = 0;
    IrState givenState = IrState::FrontEnd;
    /// The options of `source.llvmOptions` and those that clang derives from other flags, as loaders see
    /// them.
    std::vector<std::string> loaderOptions;
    /// The ".__uniq.N" that a probe build would give the local functions; empty unless that is still to do.
    /// See `UniqueNames`.
    std::string pendingSuffix;
    BuildFacts build;
    /// The files that the facts were made from; empty for a snapshot.
    std::vector<Name> inputs;
    /// The git commit that holds those files; empty if that is not known.
    std::string commit;

    /// In module order.
    FunctionList functions;
    /// Functions that are declared but not defined, without intrinsics.
    std::vector<Name> declarations;
    /// The profile keys of the unit's vtables.
    std::vector<Name> vtables;
    std::vector<ProbeDescriptor> probeDescriptors;
};

} // namespace pgolens
