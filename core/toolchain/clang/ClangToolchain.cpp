#include "core/toolchain/clang/ClangToolchain.h"

#include "core/toolchain/Programs.h"
#include "core/toolchain/Variants.h"
#include "core/toolchain/clang/CommandLine.h"
#include "core/toolchain/clang/CompileDatabase.h"
#include "core/toolchain/clang/RunCompiler.h"

#include <llvm/IR/Module.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

namespace pgolens {
namespace {

class ClangToolchain final : public Toolchain {
public:
    llvm::StringRef descriptionName() const override { return "compile_commands.json"; }

    bool isDescription(llvm::StringRef path, llvm::StringRef start) const override {
        return start.starts_with("[") || (start.empty() && path.ends_with(".json"));
    }

    Expected<Build> readDescription(const std::string& path, const BuildOptions& options) const override {
        return readCompileDatabase(path, options);
    }

    std::string objectionTo(const UnitSource& source) const override {
        const std::string& compiler = source.command.front();
        // "cc" and "c++" are links to the system's compiler.
        llvm::SmallString<256> program;
        if (llvm::sys::fs::real_path(findProgram(compiler, source.directory), program))
            program = compiler;
        if (llvm::sys::path::stem(program).equals_insensitive("cl"))
            return notClang(compiler + " (MSVC)");
        return isAnyOf(driverName(program), {"gcc", "g++"}) ? notClang(compiler + " (GCC)") : std::string();
    }

    std::string identityOf(const UnitSource& source) const override {
        std::string identity = identityOfProgram(findProgram(source.command.front(), source.directory));
        for (const char* variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "CCC_OVERRIDE_OPTIONS",
                                     "CLANG_NO_DEFAULT_CONFIG", "SDKROOT", "INCLUDE", "CL", "_CL_"})
            identity += '\n' + llvm::sys::Process::GetEnv(variable).value_or("");
        return identity;
    }

    Expected<std::unique_ptr<llvm::Module>> makeIr(const UnitSource& source, Stage stage,
                                                   llvm::LLVMContext& context,
                                                   Compilation& compilation) const override {
        return runCompiler(source, stage, context, compilation);
    }

    std::vector<PipelineVariant> variantsOf(const Unit& unit, llvm::ArrayRef<Name>) const override {
        std::vector<PipelineVariant> variants = otherLevels(unit);
        for (const llvm::StringRef flag : {noInlineFlag, llvm::StringLiteral("-fno-inline-functions")})
            variants.push_back({{}, flag.str(), !unit.build.hasFlag(flag)});
        variants.push_back(otherPreInlining(unit));
        return variants;
    }

    UnitSource withVariant(UnitSource source, const PipelineVariant& variant) const override {
        if (!variant.level.empty())
            appendFlags(source.command, "-O" + variant.level);
        else if (variant.flag == noPreInlineFlag)
            appendFlags(source.command, {"-mllvm", preInliningOption(variant)});
        else if (variant.addsFlag)
            appendFlags(source.command, variant.flag);
        else
            std::erase(source.command, variant.flag);
        return source;
    }
};

} // namespace

const Toolchain& clangToolchain() {
    static const ClangToolchain toolchain;
    return toolchain;
}

} // namespace pgolens
