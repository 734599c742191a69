#pragma once

#include "core/program/Program.h"

#include <llvm/ADT/StringMap.h>

namespace pgolens {

/// A probe build gives local functions unique names: it appends ".__uniq.N", and first mangles those of C.
/// Bare IR from another build lacks these names, and lacks the C types that the mangling spells out, so they
/// are taken from the profile.
class UniqueNames {
public:
    /// `profileNames` are all the names in a probe profile, inlinees and call targets too.
    explicit UniqueNames(llvm::ArrayRef<Name> profileNames);

    /// Whether the profile comes from a build without unique names.
    bool empty() const { return empty_; }
    /// The name of a local function whose unit has the `pendingSuffix` given. A C function that the profile
    /// does not mention keeps its name.
    Name of(Name symbol, llvm::StringRef suffix) const;

private:
    bool empty_ = true;
    /// The profile's names of static functions, by their identifier in the source.
    llvm::StringMap<std::vector<Name>> statics_;
};

/// The unit with these symbols renamed wherever it names them.
Unit withNewNames(Unit unit, const llvm::DenseMap<Name, Name>& newNames);

/// The program as the probe build that gave `profileNames` would have named it.
std::shared_ptr<const Program> withUniqueNames(std::shared_ptr<const Program> program,
                                               llvm::ArrayRef<Name> profileNames);

/// The unique name of the static C function `identifier`, if it has the parameters of the one whose unique
/// name is `model`. `identifier` itself if `model` is no such name.
Name uniqueNameLike(Name model, Name identifier, llvm::StringRef suffix);

/// The suffix that clang derives from a unit's source file.
std::string uniqueSuffixOf(llvm::StringRef sourceFile);

bool hasUniqueSuffix(llvm::StringRef symbol);

} // namespace pgolens
