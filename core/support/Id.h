#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace pgolens {

/// An index that cannot be mixed up with an index of another kind. It is "none" by default.
template <typename Tag>
class Id {
public:
    constexpr Id() = default;
    constexpr explicit Id(std::size_t index) : index_(static_cast<std::uint32_t>(index)) {}

    constexpr std::uint32_t index() const { return index_; }
    constexpr explicit operator bool() const { return index_ != none; }
    constexpr auto operator<=>(const Id&) const = default;

private:
    static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();
    std::uint32_t index_ = none;
};

} // namespace pgolens
