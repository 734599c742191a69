#pragma once

#include "core/impact/CompiledUnit.h"

#include <llvm/Object/ObjectFile.h>

namespace pgolens {

/// A run of machine code under one symbol.
struct CodePart {
    Name symbol;
    /// The symbol itself, or the function that the compiler split it off from.
    Name function;
    llvm::object::SectionRef section;
    /// See `ObjectCode::addressOf`.
    std::uint64_t address = 0;
    std::uint64_t size = 0;
};

/// The machine code of an object file, read by LLVM. It is for worker processes.
class ObjectCode {
public:
    /// `bytes` have to outlive it.
    static Expected<ObjectCode> read(llvm::StringRef bytes);

    const llvm::object::ObjectFile& file() const { return *file_; }
    /// By address.
    const std::vector<CodePart>& parts() const { return parts_; }
    std::vector<FunctionSymbol> functions() const;

    /// Sections of an object file may all start at 0, so those with code are given addresses as by a link.
    /// The others have 0.
    std::uint64_t addressOf(const llvm::object::SectionRef& section) const;
    /// As IR and profiles have it, without the prefix of the file's format.
    Name nameOf(const llvm::object::SymbolRef& symbol) const;

private:
    std::unique_ptr<llvm::object::ObjectFile> file_;
    std::map<std::uint64_t, std::uint64_t> addresses_;
    std::vector<CodePart> parts_;
};

} // namespace pgolens
