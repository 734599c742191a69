#pragma once

#include "core/match/Match.h"

#include <string>

namespace pgolens {

/// The folded name of a function, or its GUID.
std::string shortLabel(Name name, Guid guid);
/// Its full name, cut where it would fill a screen.
std::string longLabel(Name name, Guid guid);

/// "std::vector<…>::at" is the scope "std::vector<…>::" and the base "at".
struct ScopedName {
    std::string scope;
    std::string base;
};
ScopedName splitScope(llvm::StringRef label);

/// As many of the scope's innermost parts as fit in `width` characters: "vector<…>::".
std::string innerScope(llvm::StringRef scope, std::size_t width);

/// A name in lines that fit, broken only between its words. The last line holds all that remains.
std::vector<std::string> wrapName(llvm::StringRef text, llvm::function_ref<bool(llvm::StringRef)> fits,
                                  std::size_t mostLines);

/// `text` with its middle replaced by an ellipsis if it has more than `width` characters.
std::string elide(llvm::StringRef text, std::size_t width);

inline bool isEstimated(const FunctionMatch& function, BlockId block) {
    return block && !function.estimatedBlocks.empty() && function.estimatedBlocks[block.index()];
}

/// A figure's text, marked if it is an estimate.
inline std::string markIfEstimated(std::string count, bool isEstimated) {
    return isEstimated ? "≈" + count : count;
}

/// "12.3%", or if it is an estimate, "≈12.3%".
std::string markedPercent(double share, bool isEstimated);

/// One character that tells the state without its colour.
llvm::StringRef stateSymbol(State state);

/// A function's one state, which is always its `state`, and how far that goes: "✕ stale", "✕ stale, 12.0%
/// lost", or "✕ stale at 1 call" where it loses none of its own `weights`.
std::string describeState(const FunctionMatch& function, const Weights& weights);

/// "✕ stale" if all the weight is; else each loss with its share: "↻ 25.0% recovered", "✕ 50.0% stale".
std::vector<std::string> describeLosses(const Weights& weights);

/// The state that holds most of the weight; `fallback` if there is no weight.
State heaviestState(const Weights& weights, State fallback);

inline std::uint64_t partOf(std::uint64_t whole, double share) {
    return share >= 1 ? whole : static_cast<std::uint64_t>(static_cast<double>(whole) * share);
}

/// Whether the compiler drops or misplaces weight in this state.
inline bool isLoss(State state) {
    return state != State::Matched && llvm::is_contained(weightedStates, state);
}

} // namespace pgolens
