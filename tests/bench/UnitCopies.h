#pragma once

#include "core/support/Problem.h"

namespace pgolens::bench {

/// Makes a large C++ program from a small one: `units` copies of the units of a corpus case, in which a tenth
/// of the inline functions, and all others, have names of their own. Writes "old.pgosnap", "new.pgosnap" and
/// "old.profdata".
Error generateCopies(const std::string& corpusCase, std::size_t units, const std::string& folder);

} // namespace pgolens::bench
