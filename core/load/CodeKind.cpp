#include "core/load/CodeKind.h"

#include "core/program/Snapshot.h"
#include "core/support/WrappedFiles.h"
#include "core/toolchain/Toolchain.h"

#include <llvm/BinaryFormat/Magic.h>

#include <fstream>

namespace pgolens {
namespace {

Expected<std::string> startOf(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    if (!file)
        return fileProblem(path, "cannot read it: " + llvm::errnoAsErrorCode().message());
    std::array<char, 4096> start{};
    file.read(start.data(), start.size());
    return std::string(start.data(), file.gcount());
}

llvm::StringRef firstText(llvm::StringRef start) {
    start.consume_front("\xEF\xBB\xBF");
    return start.ltrim();
}

const Toolchain* toolchainFor(llvm::StringRef path, llvm::StringRef start) {
    for (const Toolchain* toolchain : allToolchains())
        if (toolchain->isDescription(path, firstText(start)))
            return toolchain;
    return nullptr;
}

CodeKind kindOfStart(llvm::StringRef path, llvm::StringRef start) {
    if (isSnapshot(start))
        return CodeKind::Snapshot;
    if (llvm::identify_magic(start) == llvm::file_magic::bitcode)
        return CodeKind::Ir;
    if (toolchainFor(path, start))
        return CodeKind::Build;
    start = firstText(start);
    while (start.starts_with(";") && !start.starts_with("; ModuleID"))
        start = start.split('\n').second.ltrim();
    for (const llvm::StringRef opening :
         {"; ModuleID", "source_filename =", "target datalayout", "target triple", "define "})
        if (start.starts_with(opening) && (opening != "define " || start.split('\n').first.contains('@')))
            return CodeKind::Ir;
    return CodeKind::Unknown;
}

} // namespace

Expected<CodeKind> codeKindOf(const std::string& path) {
    Expected<std::string> start = startOf(path);
    if (!start)
        return start.takeError();
    if (Error error = checkIsNotWrapped(*start, path))
        return error;
    return kindOfStart(path, *start);
}

const Toolchain* toolchainOfDescription(const std::string& path) {
    const std::optional<std::string> start = llvm::expectedToOptional(startOf(path));
    return start ? toolchainFor(path, *start) : nullptr;
}

} // namespace pgolens
