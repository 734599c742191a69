#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace pgolens {

/// LLVM's demangler recurses once for each level of nesting, so it is never given a longer name.
inline constexpr std::size_t longestMangledName = 8192;

/// A function's name in a profile, taken apart: "src/a.c;helper.llvm.12".
struct KeyParts {
    /// "src/a.c": the file that makes the name of a local function unique.
    llvm::StringRef file;
    /// "helper"
    llvm::StringRef symbol;
    /// ".llvm.12": what the compiler appended.
    llvm::StringRef suffix;
};

KeyParts splitKey(llvm::StringRef key);

/// The full source-level name of a symbol or a profile key, without the key's file.
std::string demangle(llvm::StringRef key);

/// A source-level name with its template arguments folded.
std::string foldArguments(llvm::StringRef name);

/// The same as `demangle`, without return type and parameters, and with template arguments folded:
/// "std::vector<…>::at".
std::string foldedName(llvm::StringRef key);

} // namespace pgolens
