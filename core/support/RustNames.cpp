#include "core/support/RustNames.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/ConvertUTF.h>

#include <array>
#include <vector>

namespace pgolens {
namespace {

using llvm::StringRef;

/// "h" and sixteen digits.
constexpr std::size_t legacyHashLength = 17;
/// The hash, with its length before it and an "E" after.
constexpr std::size_t legacyEndLength = legacyHashLength + 3;
/// Generic arguments up to this length say more than they cost in a table.
constexpr std::size_t longestShownArguments = 16;

bool isLegacy(StringRef symbol) {
    return !symbol.empty() && legacyRustLength(symbol) == symbol.size();
}

/// The text for what stands between two "$".
std::string unescaped(StringRef code) {
    std::array<char, UNI_MAX_UTF8_BYTES_PER_CODE_POINT> bytes{};
    char* end = bytes.data();
    if (unsigned point = 0; code.starts_with("u") && !code.drop_front().getAsInteger(16, point) &&
                            llvm::ConvertCodePointToUTF8(point, end))
        return {bytes.data(), end};
    return llvm::StringSwitch<std::string>(code)
        .Case("LT", "<")
        .Case("GT", ">")
        .Case("LP", "(")
        .Case("RP", ")")
        .Case("RF", "&")
        .Case("BP", "*")
        .Case("SP", "@")
        .Case("C", ",")
        .Default(code.str());
}

/// A legacy symbol is a list of parts with their lengths, of which the last is the hash.
std::string legacyPath(StringRef symbol) {
    std::string path;
    StringRef rest = symbol.drop_back(legacyEndLength).substr(3);
    for (std::size_t length = 0; !rest.consumeInteger(10, length); rest = rest.substr(length)) {
        StringRef part = rest.take_front(length);
        path += path.empty() ? "" : "::";
        for (part = part.drop_front(part.starts_with("_$")); !part.empty();) {
            if (part.consume_front("..")) {
                path += "::";
            } else if (part.consume_front("$")) {
                path += unescaped(part.split('$').first);
                part = part.split('$').second;
            } else if (part.consume_front(".$GT$")) {
                path += "->";
            } else {
                path += part.front();
                part = part.drop_front();
            }
        }
    }
    return path;
}

/// Splits at each `separator` outside brackets.
std::vector<StringRef> splitOutside(StringRef text, StringRef separator) {
    std::vector<StringRef> parts;
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t index = 0; index < text.size(); ++index) {
        const bool isArrow = text[index] == '>' && index > 0 && text[index - 1] == '-';
        depth +=
            StringRef("<([{").contains(text[index]) - (StringRef(">)]}").contains(text[index]) && !isArrow);
        if (depth == 0 && index >= start && text.substr(index).starts_with(separator)) {
            parts.push_back(text.slice(start, index));
            start = index + separator.size();
        }
    }
    parts.push_back(text.substr(start));
    return parts;
}

StringRef withoutArguments(StringRef part) {
    return part.split('<').first;
}

/// A path, with the `impl` block that it leads through taken apart.
struct Path {
    /// Before a legacy "<impl …>".
    std::vector<StringRef> module;
    StringRef type;
    StringRef trait;
    /// What follows the block, or the whole path.
    std::vector<StringRef> parts;

    explicit Path(StringRef text) : parts(splitOutside(text, "::")) {
        // The last block counts: an `impl` may stand inside a method.
        for (std::size_t index = parts.size(); index-- > 0;) {
            StringRef block = parts[index];
            const bool isInModule = block.consume_front("<impl ");
            if (!isInModule && !block.consume_front("<"))
                continue;
            const std::vector<StringRef> sides =
                splitOutside(block.drop_back(block.ends_with(">")), isInModule ? " for " : " as ");
            // Else it is a list of generic arguments.
            if (!isInModule && index > 0 && sides.size() == 1)
                continue;
            type = isInModule ? sides.back() : sides.front();
            if (sides.size() > 1)
                trait = isInModule ? sides.front() : sides.back();
            module.assign(parts.begin(), parts.begin() + static_cast<std::ptrdiff_t>(index));
            parts.erase(parts.begin(), parts.begin() + static_cast<std::ptrdiff_t>(index) + 1);
            return;
        }
    }
};

bool isInName(char letter) {
    return llvm::isAlnum(letter) || letter == '_' || !llvm::isASCII(letter);
}

/// "Vec<String>" for "alloc::vec::Vec<alloc::string::String>".
std::string withoutModules(StringRef type) {
    std::string shortened;
    while (!type.empty()) {
        const StringRef name = type.take_while(isInName);
        const StringRef token = type.take_front(std::max<std::size_t>(name.size(), 1));
        type = type.drop_front(token.size());
        if (!name.empty() && type.size() > 2 && type.starts_with("::") && isInName(type[2]))
            type = type.drop_front(2);
        else
            shortened += token;
    }
    return shortened;
}

std::string foldedType(StringRef type) {
    const std::string name = withoutModules(type);
    const std::size_t open = name.find('<');
    if (open == std::string::npos || !name.ends_with('>') || name.size() - open - 2 <= longestShownArguments)
        return name;
    return name.substr(0, open) + "<…>";
}

/// "{closure}" for "{{closure}}" and "{closure#2}", and likewise for shims.
std::string plainPart(StringRef part) {
    if (part.starts_with("{"))
        return part.contains("shim") ? "{shim}" : '{' + part.ltrim('{').take_while(isInName).str() + '}';
    // Legacy symbols append a shim's kind to the last name.
    const auto [name, kind] = part.split('{');
    return withoutArguments(name).str() + (kind.contains("shim") ? "::{shim}" : "");
}

} // namespace

std::size_t legacyRustLength(StringRef text) {
    StringRef rest = text;
    if (!rest.consume_front("_ZN"))
        return 0;
    StringRef last;
    for (std::size_t length = 0; !rest.consumeInteger(10, length); rest = rest.substr(length))
        last = rest.take_front(length);
    const bool isHash =
        last.size() == legacyHashLength && last.consume_front("h") && llvm::all_of(last, llvm::isHexDigit);
    const bool ends = rest.consume_front("E") && (rest.empty() || rest.starts_with("."));
    return isHash && ends ? text.size() - rest.size() : 0;
}

bool isRustSymbol(StringRef symbol) {
    return isLegacy(symbol) ||
           (symbol.size() > 2 && symbol.starts_with("_R") && StringRef("CMXYNI").contains(symbol[2]));
}

std::string rustPath(StringRef symbol) {
    return isLegacy(symbol) ? legacyPath(symbol) : llvm::demangle(symbol);
}

std::string rustItem(StringRef symbol) {
    const std::string text = rustPath(symbol);
    const Path path(text);
    std::vector<std::string> names;
    // For a trait's method, v0 names the type of the instance, and a legacy symbol that of the `impl`, or
    // none.
    const StringRef owner = path.trait.empty() ? path.type : path.trait;
    // A legacy symbol says "[T]" or "*const T" where v0 has the instance's type.
    const bool isNamed = owner.empty() || (isInName(owner.front()) && !owner.starts_with("dyn "));
    if (!owner.empty())
        names.push_back(isNamed ? withoutArguments(owner).str() : owner.take_front().str());
    for (const StringRef part : path.parts)
        if (!part.starts_with("<"))
            names.push_back(plainPart(part));
    return llvm::join(names, "::");
}

std::string rustCrate(StringRef symbol) {
    const std::string text = rustPath(symbol);
    const Path path(text);
    if (!path.module.empty() && !path.module.front().starts_with("<"))
        return path.module.front().str();
    // An `impl` stands in the crate of its type or of its trait, and the standard library's cannot name
    // others.
    std::string crate;
    for (StringRef owner : {path.type, path.trait, path.type.empty() ? StringRef(text) : StringRef()}) {
        owner = withoutArguments(owner);
        const StringRef start = owner.take_front(owner.contains("::") ? owner.find("::") : 0);
        const auto isStandard = [](StringRef name) {
            return name == "core" || name == "alloc" || name == "std";
        };
        const StringRef name = start.substr(start.find_last_of(" &[(") + 1);
        if (!name.empty() && (crate.empty() || (isStandard(crate) && !isStandard(name))))
            crate = name;
    }
    return crate.empty() ? "core" : crate;
}

std::string foldedRustPath(StringRef symbol) {
    const std::string text = rustPath(symbol);
    const Path path(text);
    std::vector<std::string> names;
    if (!path.trait.empty())
        names.push_back('<' + foldedType(path.type) + " as " + foldedType(path.trait) + '>');
    else if (!path.type.empty())
        names.push_back(isInName(path.type.front()) ? foldedType(path.type)
                                                    : '<' + foldedType(path.type) + '>');
    for (const StringRef part : path.parts)
        names.push_back(part == "{{closure}}" ? "{closure}" : foldedType(part));
    return llvm::join(names, "::");
}

} // namespace pgolens
