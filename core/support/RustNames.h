#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace pgolens {

/// Whether rustc mangled the symbol, in its legacy scheme or in v0. All functions here take a symbol without
/// a profile key's file or suffix.
bool isRustSymbol(llvm::StringRef symbol);

/// The length of the legacy symbol that `text` starts with; 0 if there is none.
std::size_t legacyRustLength(llvm::StringRef text);

/// The path as Rust spells it, without the hash or the crates' disambiguators:
/// "<app::Bag<u64> as app::Weigh>::weigh". It is the same in each build with the same mangling. Legacy
/// symbols give one path to all instances of a generic, and to all closures of a function.
std::string rustPath(llvm::StringRef symbol);

/// What both manglings say of a function, whatever its generic arguments and however closures are numbered:
/// "app::Weigh::weigh", "app::main::{closure}". Many functions may share it.
std::string rustItem(llvm::StringRef symbol);

/// The crate whose source most likely defines the function.
std::string rustCrate(llvm::StringRef symbol);

/// A short form for people: "<Bag<u64> as Weigh>::weigh", "app::parse::<…>".
std::string foldedRustPath(llvm::StringRef symbol);

} // namespace pgolens
