#pragma once

#include "core/support/Name.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

namespace pgolens {

/// A key of LLVM's flat hash tables. They reserve two values of a plain integer, and a profile may hold any.
struct GuidKey {
    GuidKey(Guid value) : guid(value) {}

    Guid guid;
    bool isReserved = false;

    bool operator==(const GuidKey&) const = default;
};

/// For tables of a whole program, where a look-up in `std::unordered_map` misses the processor's cache three
/// times. An insertion moves the entries.
template <typename Value>
using GuidMap = llvm::DenseMap<GuidKey, Value>;
using GuidSet = llvm::DenseSet<GuidKey>;

} // namespace pgolens

template <>
struct llvm::DenseMapInfo<pgolens::GuidKey> {
    static pgolens::GuidKey getEmptyKey() { return reserved(0); }
    static pgolens::GuidKey getTombstoneKey() { return reserved(1); }
    static unsigned getHashValue(pgolens::GuidKey key) {
        return DenseMapInfo<pgolens::Guid>::getHashValue(key.guid);
    }
    static bool isEqual(pgolens::GuidKey left, pgolens::GuidKey right) { return left == right; }

private:
    static pgolens::GuidKey reserved(pgolens::Guid number) {
        pgolens::GuidKey key = number;
        key.isReserved = true;
        return key;
    }
};
