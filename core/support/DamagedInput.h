#pragma once

#include <stdexcept>

namespace pgolens {

/// Thrown where a part of a file that is read on demand turns out to be damaged. The message names the file.
class DamagedInput : public std::runtime_error {
public:
    using runtime_error::runtime_error;
};

} // namespace pgolens
