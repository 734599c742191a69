#include "core/jobs/SortedFiles.h"

#include "core/formats/FileFormat.h"
#include "core/load/CodeKind.h"
#include "core/project/ProjectFile.h"
#include "core/support/Files.h"

#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Support/FileSystem.h>

namespace pgolens {
namespace {

bool isProgram(llvm::StringRef content) {
    using Magic = llvm::file_magic;
    return llvm::is_contained({Magic::elf_executable, Magic::elf_shared_object},
                              llvm::identify_magic(content));
}

Error addFile(SortedFiles& files, const std::string& path) {
    constexpr std::size_t headSize = 4096;
    Expected<std::unique_ptr<llvm::MemoryBuffer>> file = readFile(path);
    if (!file)
        return file.takeError();
    const llvm::StringRef content = (*file)->getBuffer();
    if (looksLikeProject(content.take_front(headSize))) {
        files.project = path;
    } else if (isProgram(content)) {
        files.binary = path;
    } else if (!llvm::errorToBool(detectFormat(content, path).takeError())) {
        // Before code: a context-sensitive text profile starts like a compile database.
        files.profiles.push_back(path);
    } else {
        Expected<CodeKind> kind = codeKindOf(path);
        if (!kind)
            return kind.takeError();
        (*kind == CodeKind::Snapshot  ? files.snapshots
         : *kind == CodeKind::Unknown ? files.unknown
                                      : files.code)
            .push_back(path);
    }
    return Error::success();
}

} // namespace

Expected<SortedFiles> sortFiles(llvm::ArrayRef<std::string> paths) {
    SortedFiles files;
    for (const std::string& path : paths) {
        if (llvm::sys::fs::is_directory(path))
            files.code.push_back(path);
        else if (llvm::sys::fs::exists(path) && !llvm::sys::fs::is_regular_file(path))
            // A look at a pipe would use it up.
            files.unknown.push_back(path);
        else if (Error error = addFile(files, path))
            return error;
    }
    if (!files.project.empty() && paths.size() > 1)
        return fileProblem(files.project, "a project names its own inputs, so it is opened by itself");
    return files;
}

} // namespace pgolens
