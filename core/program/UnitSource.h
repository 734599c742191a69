#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace pgolens {

/// What makes a unit's IR. Each has its `Toolchain`.
enum class Driver : std::uint8_t {
    /// Nothing: the IR is given as a file.
    None,
    Clang,
    /// A whole project, which has yet to be built to find its units.
    Cargo,
    /// A codegen unit, whose IR such a build has left in a file.
    Rustc,
};

/// Which build of the code a command is to stand for. Profile flags define macros and add attributes, so the
/// two builds need not see the same code.
enum class BuildRole : std::uint8_t {
    Optimized,
    Training,
    /// The optimised build if the command uses a profile, and else training.
    ByCommand,
};

/// How to get a unit's IR: from a file, or by running a compile command.
struct UnitSource {
    /// The IR file, or the command's source file. Absolute.
    std::string path;
    Driver driver = Driver::None;
    /// The command's working folder.
    std::string directory;
    /// The command, without its launcher. Empty where `path` holds the IR.
    std::vector<std::string> command;
    /// See `BuildFacts::linkFlags`.
    std::optional<std::vector<std::string>> linkFlags;
    BuildRole role = BuildRole::Optimized;
    /// See `CodeOptions::addsLineTables`.
    bool addsLineTables = false;
    /// As after `-O`: "0" to "3", "s" or "z". For a command, this and `lto` are known once it has run.
    std::string optLevel = "2";
    /// "", "full" or "thin".
    std::string lto;
    /// The arguments of `-mllvm`, besides those of the command.
    std::vector<std::string> llvmOptions;
    /// The IR is already at the loader's point: no replay, and no attributes added.
    bool asIs = false;
    /// An indexed profile that the compiler applies on its way to the stage; empty for none. The file is
    /// temporary.
    std::string appliedProfile;
    /// What identifies that profile's records; see `digestOf`.
    std::string appliedDigest;
    /// A temporary folder in which the stages of this unit leave each other the front end's output; empty for
    /// none. One stage runs at a time.
    std::string sharedFolder;
    /// The revision whose files are read in place of those on disk; null for those.
    std::shared_ptr<const struct Overlay> overlay;

    /// Whether this stands for units that are known only once it has run.
    bool isWholeBuild() const { return driver == Driver::Cargo; }

    auto operator<=>(const UnitSource&) const = default;
};

} // namespace pgolens
