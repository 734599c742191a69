#include "core/impact/SourceNames.h"

#include "core/support/Files.h"

#include <llvm/Support/Path.h>

namespace pgolens {

SourceNames::SourceNames(const Unit& unit) : directory_(absolutePath(unit.directory.text())) {
    for (const Function& function : unit.functions)
        for (const Scope& scope : function.scopes)
            if (known_.try_emplace(scope.file, scope.file).second)
                byPath_.emplace(absolutePath(scope.file.text(), directory_), scope.file);
}

Name SourceNames::spellingOf(Name file) {
    const auto [entry, isNew] = known_.try_emplace(file, file);
    // Of an absolute path, an optimisation record leaves out what it has in common with the unit's folder.
    for (llvm::StringRef folder = directory_; isNew && !folder.empty();
         folder = llvm::sys::path::parent_path(folder))
        if (const auto found = byPath_.find(absolutePath(file.text(), folder)); found != byPath_.end())
            return entry->second = found->second;
    return entry->second;
}

} // namespace pgolens
