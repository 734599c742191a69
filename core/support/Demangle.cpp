#include "core/support/Demangle.h"

#include "core/support/RustNames.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>

#include <cstdlib>
#include <memory>

namespace pgolens {
namespace {

/// The length of the operator's name that `text` starts with, if its angle brackets open no arguments.
std::size_t angleOperatorLength(llvm::StringRef text) {
    if (!text.consume_front("operator"))
        return 0;
    for (const llvm::StringRef symbol : {"<=>", "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "<", ">"})
        if (text.starts_with(symbol))
            return llvm::StringRef("operator").size() + symbol.size();
    return 0;
}

/// A lambda or a local class is named after the function around it, with that one's parameters.
std::string foldLongParameters(llvm::StringRef name) {
    // Shorter lists stay, since they tell overloads apart at little cost.
    constexpr std::size_t longestParameters = 40;
    std::string folded;
    std::size_t start = 0;
    unsigned depth = 0;
    for (const char letter : name) {
        if (letter == ')' && depth == 1 && folded.size() - start > longestParameters)
            folded.replace(start, std::string::npos, "…");
        folded += letter;
        if (letter == '(' && depth == 0)
            start = folded.size();
        if (letter == '(')
            ++depth;
        else if (letter == ')' && depth > 0)
            --depth;
    }
    return folded;
}

} // namespace

std::string foldArguments(llvm::StringRef name) {
    std::string folded;
    unsigned depth = 0;
    while (!name.empty()) {
        if (name.consume_front("(anonymous namespace)::"))
            continue;
        const std::size_t operatorLength = angleOperatorLength(name);
        const llvm::StringRef token = name.take_front(std::max<std::size_t>(operatorLength, 1));
        name = name.drop_front(token.size());
        if (token == "<")
            folded += depth++ == 0 ? "<…>" : "";
        else if (token == ">" && depth > 0)
            --depth;
        else if (depth == 0)
            folded += token;
    }
    return folded;
}

KeyParts splitKey(llvm::StringRef key) {
    KeyParts parts;
    std::size_t separator = key.rfind(';');
    // Before LLVM 18 the separator was a colon, which Objective-C's method names hold too.
    if (separator == llvm::StringRef::npos && !key.ends_with("]") && !key.contains("::"))
        separator = key.rfind(':');
    if (separator != llvm::StringRef::npos) {
        parts.file = key.take_front(separator);
        key = key.drop_front(separator + 1);
    }
    // Rust's legacy symbols have dots of their own.
    parts.symbol = key.take_front(key.find('.', std::max<std::size_t>(legacyRustLength(key), 1)));
    parts.suffix = key.drop_front(parts.symbol.size());
    return parts;
}

std::string demangle(llvm::StringRef key) {
    const KeyParts parts = splitKey(key);
    if (parts.symbol.size() > longestMangledName)
        return (parts.symbol + parts.suffix).str();
    return (isRustSymbol(parts.symbol) ? rustPath(parts.symbol) : llvm::demangle(parts.symbol)) +
           parts.suffix.str();
}

std::string foldedName(llvm::StringRef key) {
    const KeyParts parts = splitKey(key);
    const std::string symbol = parts.symbol.str();
    const auto [beforeUnique, unique] = parts.suffix.split(".__uniq.");
    const std::string suffix = (beforeUnique + unique.drop_while(llvm::isDigit)).str();
    if (symbol.size() <= longestMangledName && isRustSymbol(symbol))
        return foldedRustPath(symbol) + suffix;
    llvm::ItaniumPartialDemangler demangler;
    if (symbol.size() > longestMangledName || !parts.symbol.starts_with("_Z") ||
        demangler.partialDemangle(symbol.c_str()) || !demangler.isFunction()) {
        // Only in a mangled name do angle brackets surely hold template arguments.
        const std::string plain = demangle(symbol);
        return (plain == symbol ? plain : foldArguments(plain)) + suffix;
    }
    const std::unique_ptr<char, decltype(&std::free)> name(demangler.getFunctionName(nullptr, nullptr),
                                                           std::free);
    return foldLongParameters(foldArguments(name.get())) + suffix;
}

} // namespace pgolens
