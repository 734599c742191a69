#pragma once

#include "core/diagnose/NameChange.h"

#include <cstdint>
#include <optional>

namespace pgolens {

/// What several renames can have in common.
struct NameEdit {
    enum class Kind : std::uint8_t { Words, Signature, File };
    Kind kind = Kind::Words;
    NameChange words;
    auto operator<=>(const NameEdit&) const = default;
};

/// None if it takes more than one edit to turn one name into the other.
std::optional<NameEdit> nameEditBetween(Name before, Name after);

} // namespace pgolens
