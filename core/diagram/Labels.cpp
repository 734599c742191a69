#include "core/diagram/Labels.h"

#include "core/support/Demangle.h"
#include "core/support/Format.h"

#include <llvm/ADT/StringExtras.h>

#include <cmath>

namespace pgolens {

std::string shortLabel(Name name, Guid guid) {
    return printable(foldedName(labelOf(name, guid)));
}

std::string longLabel(Name name, Guid guid) {
    return elide(printable(demangle(labelOf(name, guid))), 400);
}

ScopedName splitScope(llvm::StringRef label) {
    // What follows "operator" may be a qualified type, and a lambda's parameters may be too.
    std::size_t split = 0;
    int depth = 0;
    for (std::size_t index = 0; index < label.size(); ++index) {
        const llvm::StringRef rest = label.drop_front(index);
        if (index == split && rest.starts_with("operator "))
            break;
        depth += rest.starts_with("(") - rest.starts_with(")");
        // Rust puts generic arguments after a "::".
        if (depth == 0 && rest.starts_with("::") && !rest.starts_with("::<"))
            split = index + 2;
    }
    return {label.take_front(split).str(), label.drop_front(split).str()};
}

std::string innerScope(llvm::StringRef scope, std::size_t width) {
    std::string inner;
    for (std::string outer = scope.str(); !outer.empty();) {
        ScopedName parts = splitScope(llvm::StringRef(outer).drop_back(2));
        if (!inner.empty() && parts.base.size() + 2 + inner.size() > width)
            break;
        inner.insert(0, parts.base + "::");
        outer = std::move(parts.scope);
    }
    return elide(inner, width);
}

std::vector<std::string> wrapName(llvm::StringRef text, llvm::function_ref<bool(llvm::StringRef)> fits,
                                  std::size_t mostLines) {
    const auto endsWord = [&](std::size_t end) {
        if (end == text.size())
            return true;
        const char last = text[end - 1];
        const char next = text[end];
        return next == '<' || next == '.' || (llvm::isUpper(next) && llvm::isLower(last)) ||
               (end > 3 && llvm::isAlnum(next) && llvm::StringRef("_ :").contains(last));
    };
    std::vector<std::string> lines;
    while (lines.size() + 1 < mostLines) {
        std::size_t length = 0;
        for (std::size_t end = 1; end <= text.size() && (!endsWord(end) || fits(text.take_front(end))); ++end)
            length = endsWord(end) ? end : length;
        if (length == 0 || length == text.size())
            break;
        lines.push_back(text.take_front(length).str());
        text = text.drop_front(length);
    }
    lines.push_back(text.str());
    return lines;
}

std::string elide(llvm::StringRef text, std::size_t width) {
    std::vector<std::size_t> starts;
    for (std::size_t index = 0; index < text.size(); ++index)
        if ((text[index] & 0xc0) != 0x80)
            starts.push_back(index);
    if (starts.size() <= width)
        return text.str();
    // The end of a name tells more than its start.
    const std::size_t head = width / 3;
    const std::size_t tail = width - head - 1;
    return (text.take_front(starts[head]) + "…" + text.drop_front(starts[starts.size() - tail])).str();
}

std::string markedPercent(double share, bool isEstimated) {
    // Rounded first, since "≈>99.9%" reads badly.
    constexpr double steps = 1000;
    return markIfEstimated(formatPercent(isEstimated ? std::round(share * steps) / steps : share),
                           isEstimated);
}

llvm::StringRef stateSymbol(State state) {
    constexpr std::array<llvm::StringRef, 7> symbols = {"✓", "↻", "⚠", "✕", "∅", "○", "•"};
    return symbols[static_cast<std::size_t>(state)];
}

std::string describeState(const FunctionMatch& function, const Weights& weights) {
    const std::string state = (stateSymbol(function.state) + " " + stateName(function.state)).str();
    if (weights.lost() == 0) {
        const std::size_t calls = std::ranges::count(function.sites, State::Stale, &SiteMatch::state);
        return function.state == State::Stale && calls > 0 ? state + " at " + formatAmount(calls, "call")
                                                           : state;
    }
    if (weights[function.state] == weights.total())
        return state;
    if (weights[function.state] == weights.lost() || weights[function.state] == 0 || !isLoss(function.state))
        return state + ", " + formatPercent(shareOf(weights.lost(), weights.total())) + " lost";
    return state + " for " + formatPercent(shareOf(weights[function.state], weights.total()));
}

std::vector<std::string> describeLosses(const Weights& weights) {
    std::vector<std::string> losses;
    for (const State state : weightedStates)
        if (isLoss(state) && weights[state] > 0) {
            const std::string share = weights[state] == weights.total()
                                          ? ""
                                          : formatPercent(shareOf(weights[state], weights.total())) + " ";
            losses.push_back((stateSymbol(state) + " " + share + stateName(state)).str());
        }
    return losses;
}

State heaviestState(const Weights& weights, State fallback) {
    const State heaviest =
        *std::ranges::max_element(weightedStates, {}, [&](State state) { return weights[state]; });
    return weights[heaviest] > 0 ? heaviest : fallback;
}

} // namespace pgolens
