#include "core/toolchain/clang/OverlayFile.h"

#include "core/support/Files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <filesystem>
#include <utility>

namespace pgolens {

namespace path = llvm::sys::path;

std::string OverlayFile::standInForInput(Words& command, const std::string& source) const {
    const std::string content = overlay_.locate(source);
    for (std::string& word : llvm::reverse(command))
        if (content != source && !word.starts_with('-') && !llvm::sys::fs::exists(word) &&
            overlay_.locate(absolutePath(word)) == content)
            return std::exchange(word, content);
    return {};
}

Error OverlayFile::addTo(FrontEndJob& job) {
    std::vector<std::string> paths = {absolutePath(job.input()), absolutePath(".")};
    for (const FrontEndJob::Option& option : job.options())
        if (option.size() > 1 && isAnyOf(option.front(), {"-I", "-i*"}))
            paths.push_back(absolutePath(option[1]));
    addSpellings(paths);
    job.add({"-ivfsoverlay", path_});
    return write();
}

bool OverlayFile::addSpellings(llvm::ArrayRef<std::string> paths) {
    bool isOutdated = false;
    for (const std::string& given : paths) {
        const std::string spelling = std::filesystem::path(given).lexically_normal().string();
        const std::string resolved = withoutLinks(given);
        if (spelling == resolved)
            continue;
        isOutdated = isOutdated || (overlay_.files.contains(resolved) && !listed_.contains(spelling));
        // The link is the shortest start of the spelling that leads to the same start of the real path.
        std::string link = llvm::StringRef(spelling).rtrim('/').str();
        std::string real = llvm::StringRef(resolved).rtrim('/').str();
        while (link != real && path::filename(link) == path::filename(real) &&
               withoutLinks(path::parent_path(link).str()) == path::parent_path(real)) {
            link = path::parent_path(link).str();
            real = path::parent_path(real).str();
        }
        links_.emplace(std::move(real), std::move(link));
    }
    return isOutdated;
}

Error OverlayFile::write() {
    llvm::vfs::YAMLVFSWriter writer;
    writer.setUseExternalNames(false);
    const auto list = [&](const std::string& spelling, const std::string& content) {
        // Clang does not look on the disk for a file that is mapped to nowhere.
        if (listed_.insert(spelling).second)
            writer.addFileMapping(spelling, content.empty() ? path_ + ".absent" : content);
    };
    listed_.clear();
    for (const auto& [file, content] : overlay_.files)
        list(file, content);
    for (const auto& [file, content] : overlay_.files)
        for (const auto& [real, link] : links_)
            if (llvm::StringRef rest = file;
                rest.consume_front(real) && (rest.empty() || rest.front() == '/'))
                list(link + rest.str(), content);
    return writeFile(path_, [&writer](llvm::raw_ostream& out) {
        writer.write(out);
        return Error::success();
    });
}

} // namespace pgolens
