#include "Results.h"

#include "core/support/Format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/FormatVariadic.h>

namespace pgolens::bench {
namespace {

/// With about three digits.
std::string formatNumber(double value) {
    return llvm::formatv("{0}", llvm::format(value < 100 ? "%.3g" : "%.0f", value));
}

std::string describe(const Cost& cost) {
    if (cost.wall == 0)
        return "";
    return formatNumber(cost.wall) + " s, " + std::to_string(cost.memory >> 20) + " MiB";
}

} // namespace

Cost& Cost::operator+=(const Cost& other) {
    *this = {wall + other.wall, cpu + other.cpu, std::max(memory, other.memory)};
    return *this;
}

Figure atLeast(double value, double target, llvm::StringRef unit) {
    return {formatNumber(value) + unit.str(), "≥ " + formatNumber(target), value >= target};
}

Figure atMost(double value, double target, llvm::StringRef unit) {
    return {formatNumber(value) + unit.str(), "≤ " + formatNumber(target), value <= target};
}

double Result::memoryRatio() const {
    return shareOf(cost.memory, peerCost.memory);
}

bool Result::isMet() const {
    return std::ranges::all_of(figures, &Figure::isMet);
}

void printHead(llvm::raw_ostream& out) {
    out << "| Name | Work | Cost | Peer | Its cost | Result (target) |\n|---|---|---|---|---|---|\n";
    out.flush();
}

void printRow(llvm::StringRef name, const Result& result, llvm::raw_ostream& out) {
    std::vector<std::string> figures;
    for (const Figure& figure : result.figures)
        figures.push_back(figure.result + " (" + figure.target + (figure.isMet ? ")" : ", **missed**)"));
    out << llvm::formatv("| `{0}` | {1} | {2} | {3} | {4} | {5} |\n", name, result.work,
                         describe(result.cost), result.peer, describe(result.peerCost),
                         llvm::join(figures, "; "));
    out.flush();
}

} // namespace pgolens::bench
