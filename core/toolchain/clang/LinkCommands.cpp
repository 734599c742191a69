#include "core/toolchain/clang/LinkCommands.h"

#include "core/support/Files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace pgolens {
namespace {

using llvm::StringRef;

/// The command's words, with those that it passes to the linker among them.
std::vector<StringRef> unwrapped(llvm::ArrayRef<std::string> command) {
    std::vector<StringRef> words;
    for (StringRef word : command) {
        if (word.consume_front("-Wl,"))
            llvm::append_range(words, llvm::split(word, ','));
        else if (word != "-Xlinker")
            words.push_back(word);
    }
    return words;
}

/// Empty if the word is of no interest.
std::string flagIn(StringRef previous, StringRef word) {
    if (previous == "-mllvm" || previous.ends_with("-plugin-opt") || word.consume_front("-mllvm=") ||
        word.consume_front("-plugin-opt=") || word.consume_front("--plugin-opt=")) {
        const auto [name, value] = word.split('=');
        if (value.empty() || value == "true" || value == "false")
            return word.str();
        return name.str() + '=' + concealed(value);
    }
    if (isAnyOf(word, {"-flto*", "-fno-lto", "-fuse-ld=*", "-l*", "-static", "-shared", "-O*"}))
        return word.contains('/') ? std::string() : word.str();
    // A library that is given by its path.
    const auto [stem, extension] = llvm::sys::path::filename(word).split('.');
    if (!word.starts_with("-") && previous != "-o" && stem.starts_with("lib") &&
        isAnyOf(extension, {"a", "so", "so.*"}))
        return "-l" + stem.drop_front(3).str();
    return {};
}

} // namespace

std::string outputOf(const Invocation& invocation) {
    const auto flag = llvm::find(invocation.command, "-o");
    return invocation.command.end() - flag < 2 ? std::string() : absolutePath(flag[1], invocation.directory);
}

void LinkCommands::add(const Invocation& invocation) {
    const auto isObject = [](StringRef word) { return word.ends_with(".o"); };
    if (llvm::is_contained(invocation.command, "-c") || llvm::none_of(invocation.command, isObject))
        return;
    Words flags;
    const std::vector<StringRef> words = unwrapped(invocation.command);
    for (const auto [previous, word] : llvm::zip(words, llvm::drop_begin(words))) {
        if (isObject(word))
            linkOfObject_.try_emplace(absolutePath(word, invocation.directory), links_.size());
        else if (std::string flag = flagIn(previous, word); !flag.empty())
            flags.push_back(std::move(flag));
    }
    links_.push_back(std::move(flags));
}

std::optional<Words> LinkCommands::flagsFor(StringRef object) const {
    if (const auto found = linkOfObject_.find(object); found != linkOfObject_.end())
        return links_[found->second];
    return links_.size() == 1 ? std::optional(links_.front()) : std::nullopt;
}

} // namespace pgolens
