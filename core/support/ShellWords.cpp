#include "core/support/ShellWords.h"

#include <llvm/ADT/StringExtras.h>

namespace pgolens {
namespace {

std::string quotedWord(llvm::StringRef word) {
    const auto isPlain = [](char letter) {
        return llvm::isAlnum(letter) || llvm::StringRef("_-+=/.,:@%").contains(letter);
    };
    if (!word.empty() && llvm::all_of(word, isPlain))
        return word.str();
    return '\'' + llvm::join(llvm::split(word, '\''), "'\\''") + '\'';
}

} // namespace

std::string shellWords(llvm::ArrayRef<std::string> words) {
    std::string command;
    for (const std::string& word : words)
        command += (command.empty() ? "" : " ") + quotedWord(word);
    return command;
}

} // namespace pgolens
