#pragma once

#include "core/program/Program.h"
#include "core/support/Job.h"
#include "core/support/Problem.h"
#include "core/toolchain/CargoOptions.h"

#include <llvm/ADT/ArrayRef.h>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace pgolens {

/// What the user says about a build, beyond its description.
struct BuildOptions {
    /// Runs compile commands in place of their own compiler.
    std::string clang;
    std::vector<std::string> llvmOptions;
    CargoOptions cargo;
};

/// What a build's description, such as a compile database, lists.
struct Build {
    std::vector<UnitSource> units;
    /// Entries that cannot be read. Their names are their source files' paths.
    std::vector<FailedUnit> failedUnits;
    /// Other files that were read for it, such as response files. Absolute.
    std::vector<std::string> files;
};

struct CommandBuild {
    Build build;
    /// The object file that the command writes; empty if it compiles no unit.
    std::string object;
};

/// What making a unit's IR showed, besides the IR.
struct Compilation {
    /// Every file whose content, or absence, went into the IR. Absolute.
    std::vector<std::string> dependencies;
    /// The major version of the compiler's LLVM; 0 if no compiler ran.
    unsigned llvmVersion = 0;
    /// The compiler ran its own passes, since a replay would not be exact, and the module is at the loader.
    bool isAtLoader = false;
    /// The compiler has another release of LLVM, so it also instrumented the module. This LLVM's loader would
    /// order the counters wrongly.
    bool isByOtherRelease = false;
    /// As in `UnitSource`.
    std::string optLevel;
    std::string lto;
    /// The LLVM options that the compiler's passes see.
    std::vector<std::string> llvmOptions;
    bool insertsProbes = false;
    /// The file of `build.remapping`.
    std::string remappingFile;
    BuildFacts build;
};

/// One change of a unit's flags that makes the compiler instrument other control flow.
struct PipelineVariant {
    /// As after "-O"; empty if it is `flag` that changes.
    std::string level;
    /// As the compiler takes it.
    std::string flag;
    bool addsFlag = true;
    /// Bare IR does not say whose `noinline` is the source's own. If any are named, only these lose theirs.
    std::vector<Name> freed;
};

/// How the builds of one compiler driver become units, and a unit becomes IR.
class Toolchain {
public:
    virtual ~Toolchain() = default;

    /// The name by which a build's description is found in a folder; empty if there is no such thing.
    virtual llvm::StringRef descriptionName() const = 0;
    /// Whether a file that starts like this is such a description.
    virtual bool isDescription(llvm::StringRef path, llvm::StringRef start) const = 0;
    /// Runs nothing, since the user may not have agreed to that yet.
    virtual Expected<Build> readDescription(const std::string& path, const BuildOptions& options) const = 0;

    /// For a source that `isWholeBuild`: runs the build with `folder` for its files, and returns its units.
    virtual Expected<std::vector<UnitSource>> unitsOf(const UnitSource& build, const std::string& /*folder*/,
                                                      Job&) const {
        return std::vector{build};
    }

    /// Why the unit's compiler cannot be used, as far as that shows without running it; empty if it may be.
    virtual std::string objectionTo(const UnitSource&) const { return {}; }
    /// Changes with what steers the compiler but is no dependency of a unit, such as the program itself.
    virtual std::string identityOf(const UnitSource&) const { return {}; }

    /// The IR from which a replay reaches the loader of `stage`, or that at the loader. It writes only to a
    /// temporary folder, and runs in a worker process.
    virtual Expected<std::unique_ptr<llvm::Module>> makeIr(const UnitSource& source, Stage stage,
                                                           llvm::LLVMContext& context,
                                                           Compilation& compilation) const = 0;

    /// The flags that training may have had instead. `unrecorded` are the unit's functions without a record.
    virtual std::vector<PipelineVariant> variantsOf(const Unit& unit,
                                                    llvm::ArrayRef<Name> unrecorded) const = 0;
    virtual UnitSource withVariant(UnitSource source, const PipelineVariant& variant) const = 0;
};

const Toolchain& toolchainOf(Driver driver);
llvm::ArrayRef<const Toolchain*> allToolchains();

/// The build that is one compile command, run in the working folder. Its driver is asked what it compiles.
Expected<CommandBuild> readCommand(llvm::ArrayRef<std::string> command, const BuildOptions& options);

} // namespace pgolens
