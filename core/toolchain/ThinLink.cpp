#include "core/toolchain/ThinLink.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/ProfileSummary.h>
#include <llvm/ProfileData/InstrProfReader.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <memory>
#include <tuple>

namespace pgolens {
namespace {

constexpr llvm::StringLiteral linkInputSuffix = ".3.import.bc";

} // namespace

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
    auto reader =
        llvm::IndexedInstrProfReader::create(source.appliedProfile, *llvm::vfs::getRealFileSystem());
    if (!reader)
        return reader.takeError();
    const llvm::ProfileSummary& given = (*reader)->getSummary(/*UseCS=*/false);
    const std::unique_ptr<llvm::ProfileSummary> used(
        llvm::ProfileSummary::getFromMD(module.getProfileSummary(/*IsCS=*/false)));
    // A module keeps no more of its profile than this summary.
    const auto figuresOf = [](const llvm::ProfileSummary& summary) {
        return std::tuple(summary.getTotalCount(), summary.getMaxCount(), summary.getNumCounts(),
                          summary.getNumFunctions());
    };
    if (used && figuresOf(*used) != figuresOf(given))
        return fileProblem(
            source.path,
            "it was compiled with another first layer than the one that the CS layer is to go "
            "with; build and link again with that profile, which for a repair is the repaired one");
    return Error::success();
}

} // namespace pgolens
