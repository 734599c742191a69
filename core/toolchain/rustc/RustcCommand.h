#pragma once

#include "core/toolchain/Words.h"

#include <optional>

namespace pgolens {

/// A command of rustc, as cargo gives it with the user's own flags at the end.
class RustcCommand {
public:
    explicit RustcCommand(llvm::ArrayRef<std::string> words);

    /// The values of an option such as "--cfg", or "-C".
    Words valuesOf(llvm::StringRef option) const;
    /// The last of them; empty if there is none.
    std::string valueOf(llvm::StringRef option) const;
    /// The last value of "-C NAME", which is "yes" if it has none.
    std::optional<std::string> codegen(llvm::StringRef name) const;
    /// Those of all its `-C llvm-args`.
    Words llvmOptions() const;

    void add(llvm::StringRef option, llvm::StringRef value);
    /// Drops each "-C" or "-Z" whose name is among the patterns of `isAnyOf`.
    void removeSettings(llvm::ArrayRef<llvm::StringRef> names);

    Words words() const;

private:
    struct Argument {
        /// Empty for a word that stands by itself.
        std::string option;
        std::string value;
    };
    std::vector<Argument> arguments_;
};

} // namespace pgolens
