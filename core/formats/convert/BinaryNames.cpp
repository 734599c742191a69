#include "core/formats/convert/Conversions.h"
#include "core/support/Files.h"
#include "core/support/WrappedFiles.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Object/ObjectFile.h>

namespace pgolens {
namespace {

using OpenProgram = llvm::object::OwningBinary<llvm::object::ObjectFile>;

Expected<OpenProgram> openProgram(llvm::StringRef binary) {
    Expected<FileContent> file = readFile(binary);
    if (!file)
        return file.takeError();
    if (Error error = checkIsNotWrapped((*file)->getBuffer(), binary))
        return error;
    auto object = llvm::object::ObjectFile::createObjectFile(**file);
    if (!object)
        return fileProblem(binary, "--binary needs a program: " + llvm::toString(object.takeError()));
    return OpenProgram(std::move(*object), std::move(*file));
}

} // namespace

Error checkIsProgram(llvm::StringRef binary) {
    return openProgram(binary).takeError();
}

Error forEachFunctionName(llvm::StringRef binary, llvm::function_ref<void(llvm::StringRef)> visit) {
    Expected<OpenProgram> program = openProgram(binary);
    if (!program)
        return program.takeError();
    const llvm::object::ObjectFile& object = *program->getBinary();
    for (const llvm::object::SymbolRef& symbol : object.symbols())
        if (const std::optional<llvm::StringRef> name = llvm::expectedToOptional(symbol.getName()))
            visit(*name);
    // A function that was inlined everywhere has no symbol.
    const std::unique_ptr<llvm::DWARFContext> debugInfo = llvm::DWARFContext::create(object);
    for (const std::unique_ptr<llvm::DWARFUnit>& unit : debugInfo->compile_units())
        for (const llvm::DWARFDebugInfoEntry& entry : unit->dies())
            if (entry.getTag() == llvm::dwarf::DW_TAG_subprogram)
                if (const char* name =
                        llvm::DWARFDie(unit.get(), &entry).getName(llvm::DINameKind::LinkageName))
                    visit(name);
    return Error::success();
}

} // namespace pgolens
