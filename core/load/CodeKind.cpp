#include "core/load/CodeKind.h"

#include "core/program/Snapshot.h"

#include <llvm/BinaryFormat/Magic.h>

#include <fstream>

namespace pgolens {
namespace {

CodeKind kindOfStart(llvm::StringRef start) {
    if (isSnapshot(start))
        return CodeKind::Snapshot;
    if (llvm::identify_magic(start) == llvm::file_magic::bitcode)
        return CodeKind::Ir;
    start.consume_front("\xEF\xBB\xBF");
    start = start.ltrim();
    if (start.starts_with("["))
        return CodeKind::CompileDatabase;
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
    std::ifstream file(path, std::ios::binary);
    if (!file)
        return fileProblem(path, "cannot read it: " + llvm::errnoAsErrorCode().message());
    std::array<char, 4096> start{};
    file.read(start.data(), start.size());
    return kindOfStart({start.data(), static_cast<std::size_t>(file.gcount())});
}

} // namespace pgolens
