#include "app/plugin/CompiledFiles.h"

#include "core/support/Files.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/FileSystem.h>

namespace pgolens {
namespace {

llvm::SetVector<const llvm::DIFile*> filesWithCode(const llvm::Module& module) {
    llvm::SetVector<const llvm::DIFile*> files;
    llvm::DenseSet<const llvm::DILocalScope*> seen;
    const auto add = [&](const llvm::DILocalScope* scope) {
        if (!scope || !seen.insert(scope).second)
            return;
        files.insert(scope->getFile());
        files.insert(scope->getSubprogram()->getFile());
    };
    for (const llvm::Function& function : module) {
        add(function.getSubprogram());
        for (const llvm::Instruction& instruction : llvm::instructions(function))
            for (const llvm::DILocation* frame = instruction.getDebugLoc(); frame;
                 frame = frame->getInlinedAt())
                add(frame->getScope());
    }
    files.remove(nullptr);
    return files;
}

/// Empty if there is no such file.
std::string findFile(const llvm::DIFile& file, const Words& prefixMaps) {
    const std::string name = file.getFilename().str();
    Words candidates;
    // The recorded folder may be a made-up one, which then stands for the working folder.
    for (const std::string& recorded :
         {llvm::sys::path::is_absolute(name) ? name : joinPath(file.getDirectory(), name), name}) {
        for (const llvm::StringRef map : llvm::reverse(prefixMaps))
            if (const auto [real, shown] = map.split('='); recorded.starts_with(shown))
                candidates.push_back(joinPath(real, recorded.substr(shown.size())));
        candidates.push_back(recorded);
    }
    const auto found = llvm::find_if(
        candidates, [](const std::string& candidate) { return llvm::sys::fs::is_regular_file(candidate); });
    return found == candidates.end() ? std::string() : absolutePath(*found);
}

} // namespace

std::vector<std::string> compiledFilesOf(const llvm::Module& module, const FrontEndJob& job) {
    std::vector<std::string> paths = {absolutePath(job.input())};
    // The files that preprocessed source names may have changed since.
    if (llvm::StringRef(job.language()).ends_with("cpp-output"))
        return paths;
    const llvm::SetVector<const llvm::DIFile*> files = filesWithCode(module);
    const auto hasChecksum = [](const llvm::DIFile* file) { return file->getChecksum().has_value(); };
    // Where files have checksums, one without is only named by a #line, or has `#pragma GCC system_header`.
    const bool takesAll = llvm::none_of(files, hasChecksum);
    const Words prefixMaps = job.valuesOf("-fdebug-prefix-map=");
    for (const llvm::DIFile* file : files)
        if (std::string path = findFile(*file, prefixMaps);
            !path.empty() && !llvm::is_contained(paths, path) &&
            (takesAll || hasChecksum(file) || isSystemHeader(path, job)))
            paths.push_back(std::move(path));
    return paths;
}

bool isSystemHeader(llvm::StringRef file, const FrontEndJob& job) {
    for (const llvm::StringRef flag :
         {"-isystem", "-idirafter", "-internal-isystem", "-internal-externc-isystem"})
        for (const std::string& folder : job.valuesOf(flag))
            if (file.starts_with(absolutePath(folder) + '/'))
                return true;
    return false;
}

} // namespace pgolens
