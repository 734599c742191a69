#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Path.h>

#include <cstddef>

namespace pgolens {

/// How many parts two paths share, from the file's name upwards.
inline std::size_t sharedTail(llvm::StringRef left, llvm::StringRef right) {
    namespace path = llvm::sys::path;
    std::size_t shared = 0;
    for (auto l = path::rbegin(left), r = path::rbegin(right);
         l != path::rend(left) && r != path::rend(right) && *l == *r; ++l, ++r)
        ++shared;
    return shared;
}

} // namespace pgolens
