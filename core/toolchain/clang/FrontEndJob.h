#pragma once

#include "core/toolchain/Words.h"

namespace pgolens {

/// A `clang -cc1` command, as the driver prints it. Each option has one spelling here, and every default is
/// spelled out. Patterns are those of `isAnyOf`.
class FrontEndJob {
public:
    /// A flag, and the words up to the next one.
    using Option = Words;

    /// Nothing if the words are another kind of job.
    static std::optional<FrontEndJob> parse(llvm::ArrayRef<std::string> words);

    const std::string& program() const { return program_; }
    const std::string& language() const { return language_; }
    const std::string& input() const { return input_; }
    const std::vector<Option>& options() const { return options_; }
    /// Whether it compiles C, C++ or Objective-C for the host, and not a header or a kernel for a GPU.
    bool compilesSource() const;

    bool has(llvm::ArrayRef<llvm::StringRef> patterns) const;
    /// What follows each such flag: "-mllvm" gives the next word, and "-flto=" the rest of its own.
    Words valuesOf(llvm::StringRef flag) const;
    /// The last of them, which is the one that counts; empty if there is none.
    std::string valueOf(llvm::StringRef flag) const;
    /// As in `UnitSource`.
    std::string optLevel() const;
    std::string lto() const;

    void setInput(std::string path) { input_ = std::move(path); }
    void add(llvm::ArrayRef<std::string> words);
    void remove(llvm::ArrayRef<llvm::StringRef> patterns);
    /// Drops the action, and all that would write a file or print more than errors.
    void removeOutputs();
    /// In place of a precompiled one; see `PrecompiledHeader`.
    void includeHeadersThemselves();

    /// The whole command, with `more` after its options.
    Words command(llvm::ArrayRef<std::string> more) const;

private:
    std::string program_;
    std::vector<Option> options_;
    std::string language_;
    std::string input_;
};

} // namespace pgolens
