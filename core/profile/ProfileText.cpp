#include "core/profile/ProfileText.h"

namespace pgolens {

std::string cleanProfileText(llvm::StringRef text) {
    text.consume_front("\xEF\xBB\xBF");
    std::string clean;
    clean.reserve(text.size() + 1);
    while (!text.empty()) {
        const auto [line, rest] = text.split('\n');
        clean.append(line.rtrim()).push_back('\n');
        text = rest;
    }
    return clean;
}

} // namespace pgolens
