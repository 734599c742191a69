#include "core/toolchain/LlvmOptions.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/CommandLine.h>

namespace pgolens {
namespace {

template <typename T>
const llvm::cl::opt<T>& optionNamed(llvm::StringRef name) {
    return *static_cast<const llvm::cl::opt<T>*>(llvm::cl::getRegisteredOptions().at(name));
}

} // namespace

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

Error applyKnownLlvmOptions(std::vector<std::string> options) {
    std::erase_if(options, [](const std::string& option) { return !isLlvmOption(option); });
    return applyLlvmOptions(options);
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
