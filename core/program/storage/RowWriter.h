#pragma once

#include "core/program/FunctionSummary.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/xxhash.h>

namespace pgolens {

/// Names in the order of their first use.
class NameNumbers {
public:
    std::uint32_t numberOf(Name name) {
        const auto [entry, isNew] = numbers_.try_emplace(name, names_.size());
        if (isNew)
            names_.push_back(name);
        return entry->second;
    }
    const std::vector<Name>& names() const { return names_; }

private:
    llvm::DenseMap<Name, std::uint32_t> numbers_;
    std::vector<Name> names_;
};

/// Turns fields into bytes. Numbers take seven bits to a byte, lowest first.
class RowWriter {
public:
    /// Without `names` each name is written as its hash, and the bytes are good only for `digest`.
    explicit RowWriter(NameNumbers* names = nullptr) : names_(names) {}

    template <typename T>
    void number(const T& value) {
        std::uint64_t rest = 0;
        if constexpr (std::is_same_v<T, Span>)
            rest = value.size();
        else if constexpr (std::is_class_v<T>)
            rest = value ? std::uint64_t{value.index()} + 1 : 0;
        else
            rest = static_cast<std::uint64_t>(value);
        for (; rest >= 0x80; rest >>= 7)
            bytes_.push_back(static_cast<char>(rest | 0x80));
        bytes_.push_back(static_cast<char>(rest));
    }

    template <typename T>
    void fixed(T value) {
        bytes_.resize_for_overwrite(bytes_.size() + sizeof(T));
        llvm::support::endian::write(bytes_.end() - sizeof(T), value, llvm::endianness::little);
    }

    void name(Name name) { names_ ? number(names_->numberOf(name)) : fixed(name.hash()); }

    void text(llvm::StringRef text) {
        number(text.size());
        bytes_ += text;
    }

    template <typename List>
    void size(const List& rows) {
        number(rows.size());
    }
    template <typename T, std::size_t Size>
    void size(const std::array<T, Size>&) {}

    template <typename T>
    bool presence(const std::optional<T>& value) {
        number(value.has_value());
        return value.has_value();
    }

    llvm::StringRef bytes() const { return bytes_; }
    WideDigest digest() const {
        const llvm::XXH128_hash_t hash = llvm::xxh3_128bits({bytes().bytes_begin(), bytes_.size()});
        return {hash.low64, hash.high64};
    }

private:
    NameNumbers* names_;
    llvm::SmallString<1024> bytes_;
};

} // namespace pgolens
