#include "core/toolchain/LlvmOptions.h"

#include <llvm/Support/CommandLine.h>

namespace pgolens {
namespace {

/// The releases from which each kind of salvage is on by default for probe-based profiles.
constexpr unsigned firstToSalvageProbes = 18;
constexpr unsigned firstToSalvageRenames = 20;

template <typename T>
const llvm::cl::opt<T>& optionNamed(llvm::StringRef name) {
    return *static_cast<const llvm::cl::opt<T>*>(llvm::cl::getRegisteredOptions().at(name));
}

} // namespace

std::vector<std::string> loaderOptionsOf(const UnitSource& source, Stage stage, unsigned clangVersion) {
    std::vector<std::string> options;
    if (stage != Stage::Instr && !source.asIs &&
        !llvm::is_contained(source.command, "-fno-sample-profile-use-profi"))
        options.emplace_back("-sample-profile-use-profi");
    if (stage == Stage::Probes && clangVersion != 0 && clangVersion < firstToSalvageProbes)
        options.emplace_back("-salvage-stale-profile=false");
    if (stage == Stage::Probes && clangVersion != 0 && clangVersion < firstToSalvageRenames)
        options.emplace_back("-salvage-unused-profile=false");
    llvm::append_range(options, source.llvmOptions);
    return options;
}

Error applyLlvmOptions(llvm::ArrayRef<std::string> options) {
    for (const std::string& option : options)
        if (llvm::StringRef(option).starts_with("-") && !isLlvmOption(option))
            return problem("LLVM " + llvm::Twine(LLVM_VERSION_MAJOR) + " has no option " + option);
    std::vector<const char*> arguments = {"-mllvm"};
    for (const std::string& option : options)
        arguments.push_back(option.c_str());
    std::string complaint;
    llvm::raw_string_ostream complaints(complaint);
    if (llvm::cl::ParseCommandLineOptions(arguments.size(), arguments.data(), "", &complaints))
        return Error::success();
    return problem("LLVM does not accept the options " + llvm::join(options, " "));
}

bool isLlvmOption(llvm::StringRef argument) {
    return llvm::cl::getRegisteredOptions().contains(argument.ltrim('-').split('=').first);
}

bool llvmFlag(llvm::StringRef name) {
    return optionNamed<bool>(name);
}

unsigned llvmNumber(llvm::StringRef name) {
    return optionNamed<unsigned>(name);
}

std::optional<bool> givenLlvmFlag(llvm::StringRef name) {
    const llvm::cl::opt<bool>& option = optionNamed<bool>(name);
    return option.getNumOccurrences() > 0 ? std::optional(option.getValue()) : std::nullopt;
}

} // namespace pgolens
