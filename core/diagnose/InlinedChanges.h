#pragma once

#include "core/program/Function.h"

#include <vector>

namespace pgolens {

/// A source function that both revisions have inlined into one function, and that differs between them.
struct InlinedChange {
    /// Among each host's scopes. Other instances of the same template may be inlined there too.
    const Scope* trained = nullptr;
    const Scope* today = nullptr;
    /// Its tokens differ.
    bool isEdited = false;
    /// It gives the host other branches or calls, as far as counting tells.
    bool isReshaped = false;
};

/// Outermost first. The result points into the functions.
std::vector<InlinedChange> inlinedChangesBetween(const Function& trained, const Function& today);

/// Whether both are the same lines of source, as a template's instances are.
inline bool isSameSource(const Scope& one, const Scope& other) {
    return one.file == other.file && one.line == other.line;
}

/// The last line of `scope` that has code in `host`.
std::uint32_t lastLineOf(const Scope& scope, const Function& host);

} // namespace pgolens
