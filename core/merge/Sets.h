#pragma once

#include <llvm/ADT/STLExtras.h>

#include <vector>

namespace pgolens {

/// Adds `more` to `items`, and leaves them sorted and distinct.
template <typename T>
void unite(std::vector<T>& items, const std::vector<T>& more) {
    if (more.empty())
        return;
    llvm::append_range(items, more);
    std::ranges::sort(items);
    items.erase(llvm::unique(items), items.end());
}

} // namespace pgolens
