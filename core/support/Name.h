#pragma once

#include <llvm/ADT/DenseMapInfo.h>
#include <llvm/ADT/StringRef.h>

#include <atomic>
#include <compare>
#include <cstdint>
#include <string>

namespace pgolens {

/// The low 64 bits of a name's MD5, by which LLVM's profiles know a function.
using Guid = std::uint64_t;

Guid guidOf(llvm::StringRef text);

/// An interned string: one pointer wide, compared in one step, and valid until the process ends.
/// It orders and hashes by its text, so results do not depend on addresses. Safe to use from any thread.
class Name {
public:
    Name() = default;
    explicit Name(llvm::StringRef text);

    llvm::StringRef text() const { return entry_ ? entry_->text : llvm::StringRef(); }
    std::string str() const { return text().str(); }
    bool empty() const { return entry_ == nullptr; }
    /// 0 for the empty name.
    Guid guid() const;
    /// The same on every run and machine.
    std::uint64_t hash() const { return entry_ ? entry_->hash : 0; }

    bool operator==(const Name&) const = default;
    std::strong_ordering operator<=>(const Name& other) const { return text().compare(other.text()) <=> 0; }

    struct Entry {
        llvm::StringRef text;
        std::uint64_t hash = 0;
        mutable std::atomic<Guid> guid = 0;
    };

private:
    friend struct llvm::DenseMapInfo<Name>;
    explicit Name(const Entry* entry) : entry_(entry) {}

    const Entry* entry_ = nullptr;
};

} // namespace pgolens

template <>
struct llvm::DenseMapInfo<pgolens::Name> {
    using Pointer = DenseMapInfo<const pgolens::Name::Entry*>;
    static pgolens::Name getEmptyKey() { return pgolens::Name(Pointer::getEmptyKey()); }
    static pgolens::Name getTombstoneKey() { return pgolens::Name(Pointer::getTombstoneKey()); }
    static unsigned getHashValue(pgolens::Name name) { return static_cast<unsigned>(name.hash()); }
    static bool isEqual(pgolens::Name left, pgolens::Name right) { return left == right; }
};
