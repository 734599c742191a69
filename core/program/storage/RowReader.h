#pragma once

#include "core/program/Function.h"

#include <llvm/Support/Endian.h>

#include <optional>

namespace pgolens {

/// Reads what a `RowWriter` wrote. Whatever the bytes are, it stays within them, and makes no list longer
/// than they are. After a fault it gives zeros, and `isWhole` is false.
class RowReader {
public:
    explicit RowReader(llvm::StringRef bytes, llvm::ArrayRef<Name> names = {})
        : next_(bytes.bytes_begin()), end_(bytes.bytes_end()), names_(names) {}

    std::uint64_t number() {
        if (next_ != end_ && *next_ < 0x80)
            return *next_++;
        std::uint64_t value = 0;
        for (unsigned shift = 0; shift < 64 && next_ != end_; shift += 7) {
            value |= std::uint64_t{*next_ & 0x7fU} << shift;
            if (*next_++ < 0x80)
                return value;
        }
        return fail();
    }

    template <typename T>
    void number(T& field) {
        const std::uint64_t value = number();
        if constexpr (std::is_same_v<T, Span>)
            field = {0, static_cast<std::uint32_t>(value)};
        else if constexpr (std::is_class_v<T>)
            field = T(value - 1);
        else if constexpr (std::is_enum_v<T>)
            field = static_cast<T>(static_cast<std::underlying_type_t<T>>(value));
        else
            field = static_cast<T>(value);
    }

    template <typename T>
    void fixed(T& field) {
        const llvm::StringRef bytes = take(sizeof(T));
        field = bytes.empty() ? T() : llvm::support::endian::read<T>(bytes.data(), llvm::endianness::little);
    }

    void name(Name& field) { field = pick(names_); }
    void text(std::string& field) { field = take(number()).str(); }

    /// The one of `choices` whose index comes next.
    template <typename T>
    T pick(llvm::ArrayRef<T> choices) {
        const std::uint64_t index = number();
        if (index < choices.size())
            return choices[index];
        fail();
        return {};
    }

    /// Each row takes at least a byte.
    template <typename List>
    void size(List& rows) {
        const std::uint64_t count = number();
        rows.resize(count <= rest().size() ? count : fail());
    }
    template <typename T, std::size_t Size>
    void size(std::array<T, Size>&) {}

    template <typename T>
    bool presence(std::optional<T>& field) {
        if (number() != 0)
            field.emplace();
        return field.has_value();
    }

    llvm::StringRef take(std::uint64_t count) {
        const llvm::StringRef taken = rest().take_front(count <= rest().size() ? count : fail());
        next_ += taken.size();
        return taken;
    }

    llvm::StringRef rest() const {
        return {reinterpret_cast<const char*>(next_), static_cast<std::size_t>(end_ - next_)};
    }
    bool hasFailed() const { return hasFailed_; }
    /// Whether all was read, and nothing more.
    bool isWhole() const { return !hasFailed_ && next_ == end_; }

private:
    std::uint64_t fail() {
        hasFailed_ = true;
        next_ = end_;
        return 0;
    }

    const std::uint8_t* next_;
    const std::uint8_t* end_;
    llvm::ArrayRef<Name> names_;
    bool hasFailed_ = false;
};

} // namespace pgolens
