#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <string>

namespace pgolens {

/// "1,234,567"
std::string formatCount(std::uint64_t count);
/// "1.23M", for places where room is short.
std::string formatShortCount(std::uint64_t count);
/// "1.50 MiB"
std::string formatBytes(std::uint64_t bytes);
/// "76.8%". Only none is "0.0%" and only all is "100.0%"; what rounds to them is "<0.1%" and ">99.9%".
std::string formatPercent(double share);
/// "1 function", "2 functions". Give `plural` where it is not `singular` with an s.
std::string formatAmount(std::uint64_t count, llvm::StringRef singular, llvm::StringRef plural = {});

/// `part / whole`, or 0 when `whole` is 0.
double shareOf(std::uint64_t part, std::uint64_t whole);

/// Text as one CSV field, which a spreadsheet does not take for a formula.
std::string csvField(llvm::StringRef text);
/// Text that Markdown shows as it is, also in a table cell.
std::string markdownText(llvm::StringRef text);
/// Text that is safe in JSON and on a terminal: valid UTF-8 without control characters.
std::string printable(llvm::StringRef text);

} // namespace pgolens
