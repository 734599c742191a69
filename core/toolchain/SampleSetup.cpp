#include "core/toolchain/SampleSetup.h"

#include "core/program/UniqueNames.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/PseudoProbe.h>

namespace pgolens {
namespace {

/// Probes take their GUID from the subprogram, which has no linkage name under plain `-gmlt`.
void nameSubprogram(llvm::Function& function, bool isRenamed) {
    llvm::DISubprogram* subprogram = function.getSubprogram();
    if (subprogram &&
        (isRenamed || (subprogram->getLinkageName().empty() && function.getName().starts_with("_Z"))))
        subprogram->replaceLinkageName(llvm::MDString::get(function.getContext(), function.getName()));
}

} // namespace

bool hasProbes(const llvm::Module& module) {
    return module.getNamedMetadata(llvm::PseudoProbeDescMetadataName) != nullptr;
}

void enableSampleProfiles(llvm::Module& module) {
    for (llvm::Function& function : module)
        if (!function.isDeclaration() && function.getName() != "__clang_call_terminate")
            function.addFnAttr("use-sample-profile");
}

std::string nameAsProbeBuild(llvm::Module& module, llvm::ArrayRef<Name> profileNames) {
    if (hasProbes(module))
        return {};
    const bool isUnique = llvm::any_of(
        module, [](const llvm::Function& function) { return hasUniqueSuffix(function.getName()); });
    const std::string suffix = isUnique ? std::string() : uniqueSuffixOf(module.getSourceFileName());
    const UniqueNames names(profileNames);
    for (llvm::Function& function : module) {
        if (function.isDeclaration())
            continue;
        const Name given(function.getName());
        if (function.hasLocalLinkage() && !isUnique) {
            function.addFnAttr("sample-profile-suffix-elision-policy", "selected");
            function.setName(names.of(given, suffix).text());
        }
        nameSubprogram(function, function.getName() != given.text());
    }
    return suffix;
}

} // namespace pgolens
