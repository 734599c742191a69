#include "core/extract/SourceFiles.h"

#include "core/program/Overlay.h"
#include "core/support/Files.h"
#include "core/support/PathLikeness.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MD5.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <functional>

namespace pgolens {
namespace {

namespace path = llvm::sys::path;

/// Larger files are generated, and their code pairs by its IR.
constexpr std::uint64_t mostBytesOfSource = 64 << 20;

bool hasMd5(const llvm::DIFile& file) {
    return file.getChecksum() && file.getChecksum()->Kind == llvm::DIFile::CSK_MD5;
}

} // namespace

SourceFiles::SourceFiles(const UnitSource& source, llvm::ArrayRef<std::string> compiled)
    : overlay_(source.overlay.get()),
      unitFolder_(source.directory.empty() ? path::parent_path(source.path).str() : source.directory) {
    for (const std::string& file : compiled)
        compiled_[path::filename(file)].push_back(file);
}

std::vector<std::string> SourceFiles::candidatesFor(const llvm::DIFile& file) {
    // A prefix map may have changed the recorded path, but not its end.
    const std::string recorded =
        absolutePath(file.getFilename(), absolutePath(file.getDirectory(), unitFolder_));
    std::vector<std::string> candidates = compiled_.lookup(path::filename(recorded));
    std::ranges::stable_sort(candidates, std::greater(),
                             [&](const std::string& candidate) { return sharedTail(candidate, recorded); });
    if (!candidates.empty() || !hasMd5(file))
        return candidates;

    candidates = {recorded};
    // IR is often kept beside its source, or in a folder below it.
    if (path::is_relative(file.getFilename()))
        for (const llvm::StringRef folder : {llvm::StringRef(unitFolder_), path::parent_path(unitFolder_)})
            candidates.push_back(absolutePath(file.getFilename(), folder));
    llvm::append_range(searched_, candidates);
    return candidates;
}

const SourceTokens* SourceFiles::textOf(const llvm::DIFile* file) {
    if (!file)
        return nullptr;
    const auto [entry, isNew] = texts_.try_emplace(file);
    if (!isNew)
        return entry->second.get();
    for (const std::string& path : candidatesFor(*file)) {
        const std::string candidate = locate(overlay_, path);
        llvm::sys::fs::file_status status;
        if (llvm::sys::fs::status(candidate, status) || !is_regular_file(status) ||
            status.getSize() > mostBytesOfSource)
            continue;
        const auto bytes = llvm::MemoryBuffer::getFile(candidate);
        if (!bytes ||
            (hasMd5(*file) && llvm::MD5::hash(llvm::arrayRefFromStringRef((*bytes)->getBuffer())).digest() !=
                                  file->getChecksum()->Value))
            continue;
        entry->second = std::make_unique<SourceTokens>((*bytes)->getBuffer());
        break;
    }
    return entry->second.get();
}

std::uint32_t SourceFiles::textHashOf(const llvm::DISubprogram& function) {
    const auto [entry, isNew] = functions_.try_emplace({function.getFile(), function.getLine()});
    if (const SourceTokens* text = isNew ? textOf(function.getFile()) : nullptr)
        entry->second = text->functionAt(function.getLine());
    return entry->second;
}

} // namespace pgolens
