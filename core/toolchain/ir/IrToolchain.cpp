#include "core/toolchain/ir/IrToolchain.h"

#include "core/toolchain/ReadModule.h"
#include "core/toolchain/ThinLink.h"
#include "core/toolchain/Variants.h"

namespace pgolens {
namespace {

/// LLVM holds each function against each forced attribute, so more would take too long.
constexpr std::size_t mostFreedFunctions = 2000;

void setAttribute(UnitSource& source, llvm::StringRef attribute, bool isSet) {
    source.llvmOptions.push_back((isSet ? "-force-attribute=" : "-force-remove-attribute=") +
                                 attribute.str());
}

class IrToolchain final : public Toolchain {
public:
    llvm::StringRef descriptionName() const override { return {}; }
    bool isDescription(llvm::StringRef, llvm::StringRef) const override { return false; }
    Expected<Build> readDescription(const std::string&, const BuildOptions&) const override {
        llvm_unreachable("bare IR has no description");
    }

    Expected<std::unique_ptr<llvm::Module>> makeIr(const UnitSource& source, Stage stage,
                                                   llvm::LLVMContext& context,
                                                   Compilation& compilation) const override {
        compilation.optLevel = source.optLevel;
        compilation.lto = source.lto;
        // Clang's driver adds this to every build with a sample profile.
        if ((stage == Stage::Lines || stage == Stage::Probes) && !source.asIs)
            compilation.llvmOptions = {"-sample-profile-use-profi"};
        compilation.insertsProbes = stage == Stage::Probes;
        Expected<std::unique_ptr<llvm::Module>> module = readModule(source.path, source.path, context);
        if (Error error =
                module && stage == Stage::CsInstr ? checkLinkInput(**module, source) : Error::success())
            return error;
        return module;
    }

    std::vector<PipelineVariant> variantsOf(const Unit& unit,
                                            llvm::ArrayRef<Name> unrecorded) const override {
        std::vector<PipelineVariant> variants = otherLevels(unit);
        variants.push_back({{}, noInlineFlag.str(), true});
        variants.push_back({{}, noInlineFlag.str(), false});
        variants.push_back(otherPreInlining(unit));
        if (!unrecorded.empty() && unrecorded.size() <= mostFreedFunctions)
            variants.push_back({{}, noInlineFlag.str(), false, unrecorded.vec()});
        return variants;
    }

    /// Bare IR cannot go through the front end again, so it gets the attributes that the front end would
    /// give.
    UnitSource withVariant(UnitSource source, const PipelineVariant& variant) const override {
        if (!variant.level.empty()) {
            source.optLevel = variant.level;
            setAttribute(source, "optsize", variant.level == "s" || variant.level == "z");
            setAttribute(source, "minsize", variant.level == "z");
        } else if (variant.flag == noPreInlineFlag) {
            source.llvmOptions.push_back(preInliningOption(variant));
        } else if (variant.freed.empty()) {
            setAttribute(source, "noinline", variant.addsFlag);
        }
        for (const Name function : variant.freed) {
            setAttribute(source, function.str() + ":noinline", false);
            // The flag also drops the hint that `inline` gives.
            setAttribute(source, function.str() + ":inlinehint", true);
        }
        return source;
    }
};

} // namespace

const Toolchain& irToolchain() {
    static const IrToolchain toolchain;
    return toolchain;
}

} // namespace pgolens
