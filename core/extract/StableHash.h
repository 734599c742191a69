#pragma once

#include <llvm/ADT/APInt.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/xxhash.h>

#include <cstdint>

namespace pgolens {

/// Unlike `llvm::hash_combine`, the same in every run and release, as hashes in snapshots must be.
class StableHash {
public:
    StableHash& add(std::uint64_t value) {
        state_ = (state_ ^ value) * 0x9e3779b97f4a7c15;
        state_ ^= state_ >> 29;
        return *this;
    }
    StableHash& add(llvm::StringRef text) {
        return add(llvm::xxh3_64bits(text.take_front(256))).add(text.size());
    }
    StableHash& add(const llvm::APInt& value) { return add(value.sextOrTrunc(64).getZExtValue()); }

    std::uint32_t value() const { return static_cast<std::uint32_t>(state_ >> 32); }

private:
    std::uint64_t state_ = 1;
};

} // namespace pgolens
