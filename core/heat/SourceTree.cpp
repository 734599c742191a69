#include "core/heat/SourceTree.h"

#include "core/diagram/Labels.h"
#include "core/support/Demangle.h"
#include "core/support/Format.h"
#include "core/support/RustNames.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Path.h>

#include <map>

namespace pgolens {
namespace {

constexpr int deepestPath = 64;
constexpr std::size_t deepestScope = 3;

/// The tree as paths spell it, before chains of single folders are joined.
struct Folder {
    std::map<std::string, Folder> entries;
    std::vector<FunctionId> functions;
};

/// "CRATE/FILE". A crate's files lie in a registry, a workspace or a toolchain, whose folders say nothing.
std::string placeInCrate(llvm::StringRef symbol, llvm::StringRef file) {
    const std::size_t sources = file.rfind("src/");
    const llvm::StringRef inCrate = sources == llvm::StringRef::npos ? llvm::sys::path::filename(file)
                                                                     : file.substr(sources).split('/').second;
    // The standard library implements traits for its users' types, so there the file says more than the name.
    const llvm::StringRef standard =
        file.contains("/rustc") ? file.split("/library/").second.split('/').first : "";
    return (standard.empty() ? rustCrate(symbol) : standard.str()) + '/' + inCrate.str();
}

class Builder {
public:
    Builder(const Match& match, llvm::ArrayRef<Difference> differences,
            llvm::function_ref<Weights(FunctionId)> weightsOf)
        : match_(match), differences_(differences), weightsOf_(weightsOf) {}

    SourceTree build() {
        for (std::size_t index = 0; index < match_.functions.size(); ++index)
            if (const FunctionId id(index); amountsOf(id).size > 0)
                folderOf(match_[id]).functions.push_back(id);
        tree_.leaves.resize(match_.functions.size());
        tree_.compares = !differences_.empty();
        addFolder(&root_, "All code", {});
        return std::move(tree_);
    }

private:
    Amounts amountsOf(FunctionId id) const {
        const Weights weights = weightsOf_ ? weightsOf_(id) : match_[id].weights;
        if (differences_.empty())
            return {weights, {}, static_cast<double>(weights.total())};
        const Difference difference = differences_[id.index()];
        return {weights, difference, std::max(difference.first, difference.second)};
    }

    Folder& folderOf(const FunctionMatch& function) {
        if (const llvm::StringRef symbol = splitKey(function.name.text()).symbol; isRustSymbol(symbol))
            return folderAt(placeInCrate(symbol, function.position.file.text()));
        if (!function.position.file.empty())
            return folderAt(function.position.file.text());
        if (const llvm::StringRef file = splitKey(function.name.text()).file; !file.empty())
            return folderAt(file);
        Folder* folder = &folderAt(function.state == State::Unknown ? "(file unknown)" : "(not in the code)");
        const std::string scope = splitScope(shortLabel(function.name, function.guid)).scope;
        llvm::SmallVector<llvm::StringRef> parts;
        llvm::StringRef(scope).split(parts, "::", -1, false);
        for (const llvm::StringRef part : llvm::ArrayRef(parts).take_front(deepestScope))
            folder = &folder->entries[part.str() + "::"];
        return *folder;
    }

    Folder& folderAt(llvm::StringRef file) {
        Folder*& folder = files_[file];
        if (folder)
            return *folder;
        llvm::SmallString<128> path(file);
        llvm::sys::path::remove_dots(path, true);
        llvm::SmallVector<llvm::StringRef> parts;
        path.str().split(parts, '/', deepestPath, false);
        folder = &root_;
        for (const llvm::StringRef part : parts)
            folder = &folder->entries[printable(part)];
        return *folder;
    }

    SourceId addFolder(const Folder* folder, std::string name, SourceId parent) {
        for (; parent && folder->entries.size() == 1 && folder->functions.empty();
             folder = &folder->entries.begin()->second)
            name += (name.ends_with("::") ? "" : "/") + folder->entries.begin()->first;
        const SourceId id(tree_.nodes.size());
        tree_.nodes.push_back({std::move(name), {}, parent});

        std::vector<SourceId> children;
        for (const auto& [entryName, entry] : folder->entries)
            children.push_back(addFolder(&entry, entryName, id));
        for (const FunctionId function : folder->functions) {
            tree_.leaves[function.index()] = children.emplace_back(tree_.nodes.size());
            tree_.nodes.push_back({.function = function, .parent = id, .amounts = amountsOf(function)});
        }
        std::ranges::sort(children, {},
                          [&](SourceId child) { return std::pair(-tree_[child].amounts.size, child); });
        SourceNode& node = tree_.nodes[id.index()];
        for (const SourceId child : children)
            node.amounts.add(tree_[child].amounts);
        node.children = std::move(children);
        return id;
    }

    const Match& match_;
    llvm::ArrayRef<Difference> differences_;
    llvm::function_ref<Weights(FunctionId)> weightsOf_;
    Folder root_;
    llvm::StringMap<Folder*> files_;
    SourceTree tree_;
};

} // namespace

void Amounts::add(const Amounts& other) {
    weights += other.weights;
    difference.first += other.difference.first;
    difference.second += other.difference.second;
    size += other.size;
}

SourceTree buildSourceTree(const Match& match, llvm::ArrayRef<Difference> differences,
                           llvm::function_ref<Weights(FunctionId)> weightsOf) {
    return Builder(match, differences, weightsOf).build();
}

} // namespace pgolens
