#include "core/toolchain/rustc/RustcToolchain.h"

#include "core/support/Files.h"
#include "core/toolchain/ReadModule.h"
#include "core/toolchain/rustc/CargoBuild.h"
#include "core/toolchain/rustc/CrateRecord.h"
#include "core/toolchain/rustc/RustcCommand.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/Support/Path.h>

#include <set>

namespace pgolens {
namespace {

using llvm::StringRef;

bool isOff(StringRef value) {
    return isAnyOf(value, {"off", "no", "n", "false"});
}

/// Which pipeline rustc runs on a codegen unit. Without `-C lto`, it links a crate's units by ThinLTO.
std::string ltoOf(const RustcCommand& command) {
    const std::optional<std::string> lto = command.codegen("lto");
    if (lto && !isOff(*lto))
        return *lto == "thin" ? "thin" : "full";
    const bool isLocal = !lto && command.codegen("codegen-units") != "1";
    return isLocal || command.codegen("linker-plugin-lto") ? "thin" : "";
}

std::vector<Name> shapingFlagsOf(const RustcCommand& command) {
    std::set<std::string> flags = {"-Copt-level=" + command.codegen("opt-level").value_or("0")};
    for (const char* name :
         {"codegen-units", "lto", "linker-plugin-lto", "panic", "debug-assertions", "overflow-checks",
          "target-cpu", "target-feature", "symbol-mangling-version", "relocation-model"})
        if (const std::optional<std::string> value = command.codegen(name))
            flags.insert("-C" + std::string(name) + '=' + *value);
    if (command.codegen("incremental"))
        flags.insert("-Cincremental");
    if (const std::string target = command.valueOf("--target"); !target.empty())
        flags.insert("--target=" + llvm::sys::path::filename(target).str());
    for (const StringRef setting : command.valuesOf("--cfg")) {
        const auto [name, value] = setting.split('=');
        if (name == "feature")
            flags.insert("--features=" + value.trim('"').str());
        else
            flags.insert("--cfg=" + name.str() + (value.empty() ? "" : '=' + concealed(value)));
    }
    for (const StringRef option : command.llvmOptions())
        if (const auto [name, value] = option.split('='); !name.contains("-pgo-warn-"))
            flags.insert("-Cllvm-args=" + name.str() + (value.empty() ? "" : '=' + concealed(value)));
    return {flags.begin(), flags.end()};
}

BuildFacts factsOf(const CrateRecord& record, const RustcCommand& command) {
    BuildFacts facts{.isKnown = true, .flags = shapingFlagsOf(command)};
    for (const char* name : {"profile-generate", "profile-use"})
        if (command.codegen(name))
            facts.profileFlags.emplace_back("-C" + std::string(name));
    facts.crate = {.name = Name(command.valueOf("--crate-name")),
                   .version = Name(record.version),
                   .hash = Name(command.codegen("metadata").value_or("")),
                   .place = Name(concealed(record.place)),
                   .debugInfo = Name(command.codegen("debuginfo").value_or("0")),
                   .codegenUnits = static_cast<std::uint32_t>(record.units.size())};
    return facts;
}

class RustcToolchain final : public Toolchain {
public:
    StringRef descriptionName() const override { return "Cargo.toml"; }

    /// Cargo takes no manifest of another name.
    bool isDescription(StringRef path, StringRef) const override {
        return llvm::sys::path::filename(path) == descriptionName();
    }

    Expected<Build> readDescription(const std::string& path, const BuildOptions& options) const override {
        const UnitSource build = cargoBuildOf(path, options);
        return Build{.units = {build}, .files = {joinPath(build.directory, "Cargo.lock")}};
    }

    Expected<std::vector<UnitSource>> unitsOf(const UnitSource& build, const std::string& folder,
                                              Job& job) const override {
        return runCargo(build, folder, job);
    }

    /// The same IR may come from another command, as after a new version of a crate that has no functions.
    std::string identityOf(const UnitSource& source) const override {
        const std::optional<CrateRecord> record =
            llvm::expectedToOptional(readCrateRecord(llvm::sys::path::parent_path(source.path)));
        return record ? llvm::join(record->command, "\n") + std::to_string(record->units.size()) : "";
    }

    Expected<std::unique_ptr<llvm::Module>> makeIr(const UnitSource& source, Stage stage,
                                                   llvm::LLVMContext& context,
                                                   Compilation& compilation) const override {
        assert(source.driver == Driver::Rustc && "a project has no IR, but units");
        if (stage == Stage::FrontEnd || stage == Stage::CsInstr)
            return fileProblem(joinPath(source.directory, descriptionName()),
                               "rustc optimises with neither a front-end profile nor a CS layer; train with "
                               "-C profile-generate",
                               "wrong-kind");
        Expected<CrateRecord> record = readCrateRecord(llvm::sys::path::parent_path(source.path));
        if (!record)
            return record.takeError();
        const RustcCommand command(record->command);
        compilation.llvmVersion = LLVM_VERSION_MAJOR;
        compilation.optLevel = command.codegen("opt-level").value_or("0");
        compilation.lto = ltoOf(command);
        compilation.llvmOptions = command.llvmOptions();
        compilation.insertsProbes = stage == Stage::Probes;
        compilation.build = factsOf(*record, command);
        return readModule(source.path, source.path, context);
    }

    /// Any other flag gives every symbol another hash, so names tell of it and no trial is needed.
    std::vector<PipelineVariant> variantsOf(const Unit&, llvm::ArrayRef<Name>) const override { return {}; }
    UnitSource withVariant(UnitSource source, const PipelineVariant&) const override { return source; }
};

} // namespace

const Toolchain& rustcToolchain() {
    static const RustcToolchain toolchain;
    return toolchain;
}

} // namespace pgolens
