#include "core/toolchain/clang/PipelineVariants.h"

#include <llvm/ADT/STLExtras.h>

namespace pgolens {
namespace {

constexpr llvm::StringLiteral noInline = "-fno-inline";
constexpr llvm::StringLiteral onlyHinted = "-fno-inline-functions";
constexpr llvm::StringLiteral noPreInline = "-mllvm -disable-preinline";
constexpr llvm::StringLiteral noPreInlineOption = "-disable-preinline";

void setAttribute(UnitSource& source, llvm::StringRef attribute, bool isSet) {
    source.llvmOptions.push_back((isSet ? "-force-attribute=" : "-force-remove-attribute=") +
                                 attribute.str());
}

} // namespace

UnitSource PipelineVariant::appliedTo(UnitSource source) const {
    const bool isBare = source.command.empty();
    if (!level.empty()) {
        source.optLevel = level;
        if (!isBare) {
            source.command.push_back("-O" + level);
            return source;
        }
        setAttribute(source, "optsize", level == "s" || level == "z");
        setAttribute(source, "minsize", level == "z");
    } else if (flag == noPreInline) {
        source.llvmOptions.push_back((noPreInlineOption + (addsFlag ? "=true" : "=false")).str());
        if (!isBare)
            source.command.insert(source.command.end(), {"-mllvm", source.llvmOptions.back()});
    } else if (!freed.empty()) {
        for (const Name function : freed) {
            setAttribute(source, function.str() + ":noinline", false);
            // The flag also drops the hint that `inline` gives.
            setAttribute(source, function.str() + ":inlinehint", true);
        }
    } else if (isBare) {
        setAttribute(source, "noinline", addsFlag);

    } else if (addsFlag) {
        source.command.push_back(flag);
    } else {
        std::erase(source.command, flag);
    }
    return source;
}

std::vector<PipelineVariant> variantsOf(const UnitSource& source) {
    std::vector<PipelineVariant> variants;
    for (const char* level : {"2", "3", "1", "s", "z", "0"})
        if (level != source.optLevel)
            variants.push_back({level});
    if (source.command.empty()) {
        variants.push_back({{}, noInline.str(), true});
        variants.push_back({{}, noInline.str(), false});

    } else {
        for (const llvm::StringRef flag : {noInline, onlyHinted})
            variants.push_back({{}, flag.str(), !llvm::is_contained(source.command, flag)});
    }
    variants.push_back({{}, noPreInline.str(), !llvm::is_contained(source.llvmOptions, noPreInlineOption)});
    return variants;
}

} // namespace pgolens
