#pragma once

#include "core/support/Problem.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/JSON.h>

#include <string>
#include <vector>

namespace pgolens {

/// `llvm::json::parse`, which recurses, behind a limit on nesting.
Expected<llvm::json::Value> parseJson(llvm::StringRef text);

/// JSON holds only UTF-8, and a path or an argument may be any bytes. This spells the other bytes with
/// characters for private use, and leaves ordinary text as it is.
std::string escapeBytes(llvm::StringRef bytes);
std::vector<std::string> escapeByteList(llvm::ArrayRef<std::string> list);
/// Undoes `escapeBytes`.
std::string unescapeBytes(llvm::StringRef text);

/// The unescaped string, or list of strings, in a field; empty if there is none.
std::string bytesIn(const llvm::json::Object& object, llvm::StringRef field);
std::vector<std::string> byteListIn(const llvm::json::Object& object, llvm::StringRef field);

} // namespace pgolens
