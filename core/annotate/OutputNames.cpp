#include "core/annotate/OutputNames.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

namespace pgolens {

std::vector<std::string> outputNames(llvm::ArrayRef<std::string> paths) {
    namespace path = llvm::sys::path;
    std::vector<std::string> names;
    // For each path, the folders that are not yet part of its name.
    std::vector<llvm::StringRef> folders;
    for (const std::string& each : paths) {
        names.push_back(path::stem(each).str());
        folders.push_back(path::parent_path(path::relative_path(each)));
    }

    for (bool grew = true; std::exchange(grew, false);) {
        llvm::StringMap<llvm::StringSet<>> foldersByName;
        for (const auto& [name, folder] : llvm::zip_equal(names, folders))
            foldersByName[name].insert(folder);
        for (auto [name, folder] : llvm::zip_equal(names, folders)) {
            if (foldersByName[name].size() == 1 || folder.empty())
                continue;
            name.insert(0, path::filename(folder).str() + "-");
            folder = path::parent_path(folder);
            grew = true;
        }
    }

    llvm::StringSet<> taken(llvm::from_range, names);
    llvm::StringMap<unsigned> uses;
    for (std::string& name : names) {
        unsigned& number = uses[name];
        if (++number == 1)
            continue;
        while (!taken.insert(name + "-" + std::to_string(number)).second)
            ++number;
        name += "-" + std::to_string(number);
    }
    return names;
}

} // namespace pgolens
