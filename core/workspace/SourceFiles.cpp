#include "core/workspace/SourceFiles.h"

#include "core/support/Files.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace pgolens {

std::vector<std::string> sourceFolders(const Program& program) {
    llvm::SetVector<llvm::StringRef> folders;
    for (const std::shared_ptr<const Unit>& unit : program.units())
        folders.insert(unit->directory.text());
    for (const std::shared_ptr<const Unit>& unit : program.units()) {
        // IR is usually kept beside its sources, or in a folder among them.
        const llvm::StringRef folder = llvm::sys::path::parent_path(unit->source.path);
        folders.insert(folder);
        folders.insert(llvm::sys::path::parent_path(folder));
    }
    folders.remove("");
    return {folders.begin(), folders.end()};
}

std::string findSource(llvm::StringRef file, llvm::ArrayRef<std::string> folders) {
    if (llvm::sys::path::is_absolute(file) && llvm::sys::fs::is_regular_file(file))
        return file.str();
    for (llvm::StringRef suffix = file.ltrim('/'); !suffix.empty(); suffix = suffix.split('/').second)
        for (const std::string& folder : folders)
            if (const std::string path = joinPath(folder, suffix); llvm::sys::fs::is_regular_file(path))
                return absolutePath(path);
    return {};
}

} // namespace pgolens
