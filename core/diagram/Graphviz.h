#pragma once

#include "core/diagram/Layout.h"

namespace pgolens {

// Graphviz is neither thread-safe nor interruptible, so only a worker process calls these.
// `dot` comes from `toDot`.

Expected<Layout> graphvizLayout(const std::string& dot);

/// The bytes of a picture in one of Graphviz's formats.
Expected<std::string> graphvizPicture(const std::string& dot, const std::string& format);

} // namespace pgolens
