#include "core/support/Json.h"

#include <llvm/Support/ConvertUTF.h>

namespace pgolens {
namespace {

/// With one of the next two bytes, it starts the characters U+10FF80 to U+10FFFF, which stand for the bytes
/// from 0x80 up.
constexpr llvm::StringLiteral escapeStart = "\xF4\x8F";

bool startsWithEscape(llvm::StringRef text) {
    return text.size() >= 4 && text.starts_with(escapeStart) && (text[2] == '\xBE' || text[2] == '\xBF');
}

} // namespace

Expected<llvm::json::Value> parseJson(llvm::StringRef text) {
    constexpr int maxDepth = 100;
    int depth = 0;
    bool isInString = false;
    for (std::size_t index = 0; index < text.size(); ++index) {
        const char letter = text[index];
        if (letter == '"')
            isInString = !isInString;
        else if (isInString)
            index += letter == '\\' ? 1 : 0;
        else if (letter == ']' || letter == '}')
            --depth;
        else if ((letter == '[' || letter == '{') && ++depth > maxDepth)
            return problem("it is nested more than " + llvm::Twine(maxDepth) + " levels deep");
    }
    return llvm::json::parse(text);
}

std::string escapeBytes(llvm::StringRef bytes) {
    std::string text;
    while (!bytes.empty()) {
        const unsigned size =
            startsWithEscape(bytes) ? 0 : llvm::getUTF8SequenceSize(bytes.bytes_begin(), bytes.bytes_end());
        if (size != 0) {
            text += bytes.take_front(size);
        } else {
            text += escapeStart;
            text += bytes.front() & 0x40 ? '\xBF' : '\xBE';
            text += static_cast<char>(bytes.front() & 0xBF);
        }
        bytes = bytes.drop_front(std::max(size, 1U));
    }
    return text;
}

std::vector<std::string> escapeByteList(llvm::ArrayRef<std::string> list) {
    std::vector<std::string> texts;
    for (const std::string& bytes : list)
        texts.push_back(escapeBytes(bytes));
    return texts;
}

std::string unescapeBytes(llvm::StringRef text) {
    std::string bytes;
    while (!text.empty()) {
        const bool isEscape = startsWithEscape(text);
        bytes += isEscape ? static_cast<char>(text[3] | (text[2] == '\xBF' ? 0x40 : 0)) : text.front();
        text = text.drop_front(isEscape ? 4 : 1);
    }
    return bytes;
}

std::string bytesIn(const llvm::json::Object& object, llvm::StringRef field) {
    return unescapeBytes(object.getString(field).value_or(""));
}

std::vector<std::string> byteListIn(const llvm::json::Object& object, llvm::StringRef field) {
    std::vector<std::string> list;
    if (const llvm::json::Array* texts = object.getArray(field))
        for (const llvm::json::Value& text : *texts)
            list.push_back(unescapeBytes(text.getAsString().value_or("")));
    return list;
}

} // namespace pgolens
