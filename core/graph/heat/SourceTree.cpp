#include "core/graph/heat/SourceTree.h"

#include "core/support/Demangle.h"
#include "core/support/Format.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Path.h>

#include <map>

namespace pgolens {
namespace {

/// The tree as paths spell it, before chains of single folders are joined.
struct Folder {
    std::map<std::string, Folder> entries;
    std::vector<FunctionId> functions;
};

llvm::StringRef fileOf(const FunctionMatch& function) {
    if (!function.position.file.empty())
        return function.position.file.text();
    if (const llvm::StringRef file = splitKey(function.name.text()).file; !file.empty())
        return file;
    return function.state == State::Unknown ? "(file unknown)" : "(not in the code)";
}

Folder& entryFor(Folder& root, llvm::StringRef file) {
    constexpr int deepestPath = 64;
    llvm::SmallString<128> path(file);
    llvm::sys::path::remove_dots(path, true);
    llvm::SmallVector<llvm::StringRef> parts;
    path.str().split(parts, '/', deepestPath, false);
    Folder* entry = &root;
    for (const llvm::StringRef part : parts)
        entry = &entry->entries[printable(part)];
    return *entry;
}

SourceId addFolder(const Match& match, const Folder* folder, std::string name, SourceId parent,
                   SourceTree& tree) {
    for (; parent && folder->entries.size() == 1 && folder->functions.empty();
         folder = &folder->entries.begin()->second)
        name += "/" + folder->entries.begin()->first;
    const SourceId id(tree.nodes.size());
    tree.nodes.push_back({std::move(name), {}, parent});

    std::vector<SourceId> children;
    for (const auto& [entryName, entry] : folder->entries)
        children.push_back(addFolder(match, &entry, entryName, id, tree));
    for (const FunctionId function : folder->functions) {
        tree.leaves[function.index()] = children.emplace_back(tree.nodes.size());
        tree.nodes.push_back({{}, function, id, {}, match[function].weights});
    }
    std::vector<std::pair<std::uint64_t, SourceId>> ranked;
    SourceNode& node = tree.nodes[id.index()];
    for (const SourceId child : children) {
        node.weights += tree[child].weights;
        ranked.emplace_back(~tree[child].weights.total(), child);
    }
    std::ranges::sort(ranked);
    llvm::append_range(node.children, llvm::make_second_range(ranked));
    return id;
}

} // namespace

SourceTree buildSourceTree(const Match& match) {
    Folder root;
    llvm::StringMap<Folder*> files;
    for (const auto& [index, function] : llvm::enumerate(match.functions)) {
        if (function->weights.total() == 0)
            continue;
        Folder*& file = files[fileOf(*function)];
        if (!file)
            file = &entryFor(root, fileOf(*function));
        file->functions.emplace_back(index);
    }
    SourceTree tree;
    tree.leaves.resize(match.functions.size());
    addFolder(match, &root, "All code", {}, tree);
    return tree;
}

} // namespace pgolens
