#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/LEB128.h>

#include <cstdint>

namespace pgolens {

/// Reads little-endian data within bounds. Past the end it yields zeros and stays failed, so that a caller
/// checks once. Unlike `llvm::DataExtractor` it is inlined, which counts at a million records.
class ByteReader {
public:
    explicit ByteReader(llvm::StringRef bytes, std::uint64_t offset = 0) : rest_(bytes) { take(offset); }

    bool failed() const { return failed_; }
    std::size_t remaining() const { return rest_.size(); }
    const char* position() const { return rest_.data(); }

    void fail() {
        failed_ = true;
        rest_ = rest_.drop_front(rest_.size());
    }

    /// The bytes of `count` items.
    llvm::StringRef take(std::uint64_t count, std::size_t itemSize = 1) {
        if (count > rest_.size() / itemSize) {
            fail();
            return rest_;
        }
        const llvm::StringRef taken = rest_.take_front(count * itemSize);
        rest_ = {taken.end(), rest_.size() - taken.size()};
        return taken;
    }

    template <typename T>
    T read() {
        const llvm::StringRef bytes = take(sizeof(T));
        return bytes.empty() ? 0 : llvm::support::endian::read<T>(bytes.data(), llvm::endianness::little);
    }

    std::uint64_t word() { return read<std::uint64_t>(); }

    /// An unsigned LEB128 number.
    std::uint64_t number() {
        unsigned size = 0;
        const char* error = nullptr;
        // LLVM would go on shifting past 64 bits.
        const llvm::StringRef longest = rest_.take_front(10);
        const std::uint64_t value =
            llvm::decodeULEB128(longest.bytes_begin(), &size, longest.bytes_end(), &error);
        if (error)
            fail();
        take(size);
        return value;
    }

private:
    llvm::StringRef rest_;
    bool failed_ = false;
};

} // namespace pgolens
