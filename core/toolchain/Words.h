#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace pgolens {

/// The words of a command.
using Words = std::vector<std::string>;

/// A pattern that ends in "*" is a prefix.
bool isAnyOf(llvm::StringRef word, llvm::ArrayRef<llvm::StringRef> patterns);

/// Takes the first line of `text` apart as a POSIX shell does, but expands nothing. LLVM's own tokenizer
/// differs from a shell on backslashes inside quotes.
Words takeShellLine(llvm::StringRef& text);

/// A value as `BuildFacts` may keep it: itself if it is empty or a small number, and else a short digest.
std::string concealed(llvm::StringRef value);

} // namespace pgolens
