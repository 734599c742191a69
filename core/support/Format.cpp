#include "core/support/Format.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include <algorithm>

namespace pgolens {
namespace {

std::string formatScaled(std::uint64_t amount, double step, llvm::ArrayRef<const char*> units) {
    auto value = static_cast<double>(amount);
    std::size_t unit = 0;
    for (; value >= 999.5 && unit + 1 < units.size(); ++unit)
        value /= step;
    if (unit == 0 || value >= 99.95)
        return llvm::formatv("{0:F0}{1}", value, units[unit]);
    return llvm::formatv(value >= 9.995 ? "{0:F1}{1}" : "{0:F2}{1}", value, units[unit]);
}

} // namespace

std::string formatCount(std::uint64_t count) {
    return llvm::formatv("{0:N}", count);
}

std::string formatShortCount(std::uint64_t count) {
    return formatScaled(count, 1000, {"", "k", "M", "G", "T", "P", "E"});
}

std::string formatBytes(std::uint64_t bytes) {
    return formatScaled(bytes, 1024, {" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"});
}

std::string formatPercent(double share) {
    if (share > 0 && share < 0.0005)
        return "<0.1%";
    if (share < 1 && share >= 0.9995)
        return ">99.9%";
    return llvm::formatv("{0:F1}%", share * 100);
}

std::string formatAmount(std::uint64_t count, llvm::StringRef singular, llvm::StringRef plural) {
    if (count == 1)
        return "1 " + singular.str();
    return formatCount(count) + " " + (plural.empty() ? singular.str() + "s" : plural.str());
}

double shareOf(std::uint64_t part, std::uint64_t whole) {
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

std::string csvField(llvm::StringRef text) {
    double number = 0;
    const bool isFormula = text.find_first_of("=+-@\t\r") == 0 && text.rtrim('%').getAsDouble(number);
    if (!isFormula && text.find_first_of(",\"\r\n") == llvm::StringRef::npos)
        return text.str();
    std::string field = isFormula ? "\"'" : "\"";
    for (const char character : text)
        field.append(character == '"' ? 2 : 1, character);
    return field + '"';
}

std::string markdownText(llvm::StringRef text) {
    std::string escaped;
    for (const char character : printable(text)) {
        if (llvm::StringRef("\\`*_[]<>|~&#$@!").contains(character))
            escaped += '\\';
        escaped += character;
    }
    return escaped;
}

std::string printable(llvm::StringRef text) {
    std::string result = llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
    std::ranges::replace_if(result, [](unsigned char byte) { return byte < 0x20 || byte == 0x7f; }, ' ');
    return result;
}

} // namespace pgolens
