#pragma once

#include "core/program/Function.h"

namespace pgolens {

/// A call that a function makes, or that was inlined into it.
struct CallLink {
    enum class Kind : std::uint8_t { Inlined, Direct, Indirect };

    Kind kind = Kind::Direct;
    /// False for a call without a location in a function that has debug information.
    bool hasPlace = true;
    /// The inlined function in whose source the call stands; empty if it is in the function's own.
    Name caller;
    /// As in `Site`, or the inlined function as its `Scope` names it.
    Name callee;
    Name hiddenCallee;
    /// From the caller's first line. Without debug information, the site's index.
    std::uint32_t lineOffset = 0;
    std::uint32_t column = 0;

    bool operator==(const CallLink&) const = default;
};

/// The other functions that one function names. Passes over a whole program read these in place of bodies.
struct FunctionLinks {
    /// As in `Function`.
    std::vector<Scope> scopes;
    std::vector<Name> preInlined;
    /// The inlined calls, then the sites that are calls, in their order.
    std::vector<CallLink> calls;

    bool operator==(const FunctionLinks&) const = default;
};

FunctionLinks linksOf(const Function& function);

} // namespace pgolens
