#include "core/toolchain/Words.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace pgolens {

bool isAnyOf(llvm::StringRef word, llvm::ArrayRef<llvm::StringRef> patterns) {
    return llvm::any_of(patterns, [word](llvm::StringRef pattern) {
        return pattern.consume_back("*") ? word.starts_with(pattern) : word == pattern;
    });
}

Words takeShellLine(llvm::StringRef& text) {
    Words words;
    bool isInWord = false;
    char quote = 0;
    while (!text.empty()) {
        if (quote != '\'' && text.consume_front("\\\n"))
            continue;
        char letter = text.front();
        text = text.drop_front();
        if (quote == 0 && llvm::isSpace(letter)) {
            isInWord = false;
            if (letter == '\n')
                break;
            continue;
        }
        if (!std::exchange(isInWord, true))
            words.emplace_back();
        if (quote == 0 ? letter == '\'' || letter == '"' : letter == quote) {
            quote = quote == 0 ? letter : '\0';
            continue;
        }
        if (letter == '\\' && !text.empty() &&
            (quote == 0 || (quote == '"' && llvm::StringRef("\"\\$`").contains(text.front())))) {
            letter = text.front();
            text = text.drop_front();
        }
        words.back() += letter;
    }
    return words;
}

std::string concealed(llvm::StringRef value) {
    // Switches and levels are this short, and secrets are not.
    constexpr std::size_t longestPlainNumber = 2;
    // Twelve bits miss one change in 4,096, and fit too many texts to confirm a guess.
    constexpr unsigned digestDigits = 3;
    if (value.size() <= longestPlainNumber && llvm::all_of(value, llvm::isDigit))
        return value.str();
    return '#' + llvm::utohexstr(llvm::xxh3_64bits(value), /*LowerCase=*/true, digestDigits);
}

} // namespace pgolens
