#include "core/toolchain/ThinLink.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/ProfileSummary.h>
#include <llvm/ProfileData/InstrProfReader.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <memory>

namespace pgolens {
namespace {

constexpr llvm::StringLiteral linkInputSuffix = ".3.import.bc";
constexpr llvm::StringLiteral noSummary = "summary none";

std::string figuresOf(const llvm::ProfileSummary& summary) {
    return llvm::formatv("summary {0} {1} {2} {3}", summary.getTotalCount(), summary.getMaxCount(),
                         summary.getNumCounts(), summary.getNumFunctions());
}

} // namespace

std::string summaryOfFirstLayer(const llvm::Module& module) {
    const std::unique_ptr<llvm::ProfileSummary> summary(
        llvm::ProfileSummary::getFromMD(module.getProfileSummary(/*IsCS=*/false)));
    return summary ? figuresOf(*summary) : noSummary.str();
}

Expected<std::string> summaryOfFirstLayer(const std::string& indexedProfile) {
    auto reader = llvm::IndexedInstrProfReader::create(indexedProfile, *llvm::vfs::getRealFileSystem());
    if (!reader)
        return reader.takeError();
    return figuresOf((*reader)->getSummary(/*UseCS=*/false));
}

bool fitsFirstLayer(llvm::StringRef ofModule, llvm::StringRef ofProfile) {
    return ofModule == noSummary || ofModule == ofProfile;
}

bool isLinkTemporary(llvm::StringRef path) {
    static const llvm::Regex names(
        R"(\.(0\.preopt|1\.promote|2\.internalize|3\.import|4\.opt|5\.precodegen|index)\.bc$)");
    return names.match(path) || llvm::sys::fs::exists(path + linkInputSuffix);
}

bool isLinkInput(llvm::StringRef path) {
    return path.ends_with(linkInputSuffix);
}

Error checkLinkInput(const llvm::Module& module, const UnitSource& source) {
    for (const llvm::StringRef name : {"llvm.type.test", "llvm.type.checked.load"})
        if (const llvm::Function* test = module.getFunction(name); test && !test->use_empty())
            return fileProblem(source.path,
                               "with -fwhole-program-vtables or -fsanitize=cfi, the link's passes depend on "
                               "more than this file, so pgolens cannot replay them");
    Expected<std::string> given = summaryOfFirstLayer(source.appliedProfile);
    if (!given)
        return given.takeError();
    if (!fitsFirstLayer(summaryOfFirstLayer(module), *given))
        return fileProblem(
            source.path,
            "it was compiled with another first layer than the one that the CS layer is to go "
            "with; build and link again with that profile, which for a repair is the repaired one");
    return Error::success();
}

} // namespace pgolens
