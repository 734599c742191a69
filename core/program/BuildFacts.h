#pragma once

#include "core/support/Name.h"

#include <llvm/ADT/STLExtras.h>

#include <optional>
#include <string>
#include <vector>

namespace pgolens {

/// A macro that the command defines, or that a file of the project defines as a switch.
struct Macro {
    /// An `#if` or the like that names the macro.
    struct Test {
        /// Without its folder.
        Name file;
        std::uint32_t line = 0;

        bool operator==(const Test&) const = default;
    };

    Name name;
    /// Empty, a number of one or two digits, or "#" and a digest too short to give the text away.
    Name value;
    /// The file that defines it, without its folder; empty if the command does.
    Name header;
    /// Outside system headers.
    std::vector<Test> tests;

    bool operator==(const Macro&) const = default;
};

/// The Rust crate that a codegen unit is part of, and what goes into the hashes of its symbols besides flags.
struct Crate {
    /// Empty for other languages.
    Name name;
    Name version;
    /// As cargo gives it by `-C metadata`.
    Name hash;
    /// A digest of the folder of a path dependency outside the workspace; else empty.
    Name place;
    /// The value of `-C debuginfo`.
    Name debugInfo;
    std::uint32_t codegenUnits = 0;

    bool operator==(const Crate&) const = default;
};

/// What a unit's command says about its code. It goes into snapshots, so it holds no path and no value that
/// could be secret.
struct BuildFacts {
    /// False for bare IR, and for snapshots from before these facts were kept.
    bool isKnown = false;
    /// Those that shape code, with the compiler's defaults, sorted: "-O2", "-fno-exceptions", "-std=c++20".
    std::vector<Name> flags;
    /// Sorted by name.
    std::vector<Macro> macros;
    /// Those of the command as the build has it, without their values: "-fprofile-generate", "-fprofile-use".
    std::vector<Name> profileFlags;
    /// The link's kind of LTO, LLVM options and libraries: "-flto=thin", "-supports-hot-cold-new",
    /// "-ltcmalloc". Nothing if the link's command is unknown.
    std::optional<std::vector<Name>> linkFlags;
    /// The rules of the command's `-fprofile-remapping-file`.
    std::string remapping;
    Crate crate;

    bool hasFlag(llvm::StringRef flag) const { return llvm::is_contained(flags, Name(flag)); }
    bool isInstrumented() const {
        return llvm::any_of(profileFlags, [](Name flag) {
            return flag.text().ends_with("-generate") || flag.text() == "-fmemory-profile";
        });
    }
    bool usesProfile() const {
        return llvm::any_of(profileFlags, [](Name flag) { return flag.text().ends_with("-use"); });
    }

    bool operator==(const BuildFacts&) const = default;
};

} // namespace pgolens
