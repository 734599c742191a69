#include "core/support/Json.h"

namespace pgolens {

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

} // namespace pgolens
