#include "core/toolchain/rustc/RustcCommand.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace pgolens {

using llvm::StringRef;

RustcCommand::RustcCommand(llvm::ArrayRef<std::string> words) {
    while (!words.empty()) {
        const StringRef word = words.consume_front();
        const bool isShort = word.starts_with("-C") || word.starts_with("-Z");
        const auto [option, joined] =
            isShort ? std::pair(word.take_front(2), word.drop_front(2)) : word.split('=');
        if (word == "-O" || word == "-g")
            add("-C", word == "-O" ? "opt-level=3" : "debuginfo=2");
        else if (!isShort && !isAnyOf(option, {"--codegen", "--crate-name", "--crate-type", "--cfg",
                                               "--edition", "--emit", "--extern", "--out-dir", "--target"}))
            add({}, word);
        else
            add(option == "--codegen" ? "-C" : option,
                joined.empty() && !words.empty() ? StringRef(words.consume_front()) : joined);
    }
}

Words RustcCommand::valuesOf(StringRef option) const {
    Words values;
    for (const Argument& argument : arguments_)
        if (argument.option == option)
            values.push_back(argument.value);
    return values;
}

std::string RustcCommand::valueOf(StringRef option) const {
    const Words values = valuesOf(option);
    return values.empty() ? std::string() : values.back();
}

std::optional<std::string> RustcCommand::codegen(StringRef name) const {
    std::optional<std::string> last;
    for (const StringRef setting : valuesOf("-C"))
        if (setting.split('=').first == name)
            last = setting.contains('=') ? setting.split('=').second.str() : "yes";
    return last;
}

Words RustcCommand::llvmOptions() const {
    Words options;
    for (StringRef setting : valuesOf("-C"))
        if (setting.consume_front("llvm-args="))
            for (const StringRef option : llvm::split(setting, ' '))
                if (!option.empty())
                    options.push_back(option.str());
    return options;
}

void RustcCommand::add(StringRef option, StringRef value) {
    Argument& argument = arguments_.emplace_back(option.str(), value.str());
    // rustc takes "opt_level" for "opt-level".
    if (option == "-C" || option == "-Z")
        std::replace(argument.value.begin(), llvm::find(argument.value, '='), '_', '-');
}

void RustcCommand::removeSettings(llvm::ArrayRef<StringRef> names) {
    std::erase_if(arguments_, [names](const Argument& argument) {
        return isAnyOf(argument.option, {"-C", "-Z"}) &&
               isAnyOf(StringRef(argument.value).split('=').first, names);
    });
}

Words RustcCommand::words() const {
    Words words;
    for (const Argument& argument : arguments_) {
        if (!argument.option.empty())
            words.push_back(argument.option);
        words.push_back(argument.value);
    }
    return words;
}

} // namespace pgolens
