#include "core/toolchain/ReadModule.h"

#include "core/program/Snapshot.h"
#include "core/support/Files.h"
#include "core/support/Format.h"
#include "core/support/WrappedFiles.h"
#include "core/toolchain/LlvmOptions.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>

namespace pgolens {
namespace {

const llvm::Target* findTarget(const llvm::Triple& triple) {
    std::string ignored;
    // Nearly all code is for this machine, and setting up every target takes time.
    llvm::InitializeNativeTarget();
    if (const llvm::Target* native = llvm::TargetRegistry::lookupTarget(triple, ignored))
        return native;
    llvm::InitializeAllTargetInfos();
    llvm::InitializeAllTargets();
    llvm::InitializeAllTargetMCs();
    return llvm::TargetRegistry::lookupTarget(triple, ignored);
}

/// As in `opt`, a module without a data layout gets its target's.
std::optional<std::string> missingLayout(llvm::StringRef tripleName, llvm::StringRef layout) {
    const llvm::Triple triple(tripleName);
    if (!layout.empty() || triple.getArch() == llvm::Triple::UnknownArch)
        return std::nullopt;
    return triple.computeDataLayout();
}

std::string firstLine(llvm::StringRef text) {
    return printable(text.split('\n').first.take_front(300));
}

Expected<std::unique_ptr<llvm::Module>> parse(llvm::StringRef bytes, llvm::StringRef path,
                                              llvm::LLVMContext& context) {
    const bool isBitcode = llvm::isBitcode(bytes.bytes_begin(), bytes.bytes_end());
    const std::string text = isBitcode ? std::string() : normalizeText(bytes);
    if (!isBitcode && llvm::StringRef(text).trim().empty())
        return fileProblem(path, "this file is empty, and LLVM IR is needed");
    if (Error error = checkIsNotWrapped(bytes, path))
        return error;
    if (isSnapshot(bytes))
        return fileProblem(path, "a snapshot holds no IR; give the IR or the compile database");
    if (text.find('\0') != std::string::npos)
        return fileProblem(path, "this is not LLVM IR, a compile database or a snapshot");
    llvm::SMDiagnostic complaint;
    std::unique_ptr<llvm::Module> module =
        llvm::parseIR({isBitcode ? bytes : llvm::StringRef(text), path}, complaint, context,
                      llvm::ParserCallbacks(missingLayout));
    if (module)
        return module;
    if (isBitcode)
        return fileProblem(path, "this bitcode is damaged, cut short or too new: " +
                                     firstLine(complaint.getMessage()));
    return fileProblem(path, "this is not valid LLVM IR: line " + llvm::Twine(complaint.getLineNo()) + ": " +
                                 firstLine(complaint.getMessage()));
}

Error verify(llvm::Module& module, llvm::StringRef path) {
    if (llvm::getDebugMetadataVersionFromModule(module) != llvm::DEBUG_METADATA_VERSION)
        llvm::StripDebugInfo(module);
    std::string complaint;
    llvm::raw_string_ostream complaints(complaint);
    bool hasBrokenDebugInfo = false;
    if (llvm::verifyModule(module, &complaints, &hasBrokenDebugInfo))
        return fileProblem(path, "this is not valid LLVM IR: " + firstLine(complaint));
    if (hasBrokenDebugInfo)
        llvm::StripDebugInfo(module);
    return Error::success();
}

} // namespace

Expected<std::unique_ptr<llvm::Module>> readModule(const std::string& path, llvm::StringRef shownPath,
                                                   llvm::LLVMContext& context) {
    Expected<std::unique_ptr<llvm::MemoryBuffer>> file = readFile(path);
    if (!file)
        return file.takeError();
    // The readers would verify the module too, and abort where `verify` gives a message.
    if (Error error = applyLlvmOptions({"-disable-auto-upgrade-debug-info"}))
        return error;
    // As in `opt`, which thereby keeps the debug information of a unit that !llvm.dbg.cu does not list.
    context.enableDebugTypeODRUniquing();
    Expected<std::unique_ptr<llvm::Module>> module = parse((*file)->getBuffer(), shownPath, context);
    if (!module)
        return module;
    if (Error error = verify(**module, shownPath))
        return error;
    return module;
}

std::unique_ptr<llvm::TargetMachine> targetOf(const llvm::Module& module) {
    const llvm::Triple& triple = module.getTargetTriple();
    const llvm::Target* target = triple.getArch() == llvm::Triple::UnknownArch ? nullptr : findTarget(triple);
    if (!target)
        return nullptr;
    // The inliner's costs depend on the relocation model. The functions' attributes carry the processor.
    const llvm::Reloc::Model relocation =
        module.getPICLevel() == llvm::PICLevel::NotPIC ? llvm::Reloc::Static : llvm::Reloc::PIC_;
    return std::unique_ptr<llvm::TargetMachine>(target->createTargetMachine(
        triple, "", "", llvm::TargetOptions(), relocation, module.getCodeModel()));
}

} // namespace pgolens
