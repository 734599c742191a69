#pragma once

#include "core/match/Match.h"

namespace pgolens {

/// What all views point at. Any part may be absent.
struct Selection {
    FunctionId function;
    /// An index into the function's `sites`.
    std::optional<std::uint32_t> site;
    AllocationId allocation;
    /// A line of the function's code, which may be in an included file; 0 for none.
    Name file;
    std::uint32_t line = 0;

    bool operator==(const Selection&) const = default;
};

/// The selections that the user has made, for going back and forward.
class SelectionHistory {
public:
    const Selection& current() const { return entries_[position_]; }
    bool canGoBack() const { return position_ > 0; }
    bool canGoForward() const { return position_ + 1 < entries_.size(); }

    /// A move within one function replaces the current entry, so that going back leaves the function.
    void visit(const Selection& selection);
    void goBack() { position_ -= canGoBack() ? 1 : 0; }
    void goForward() { position_ += canGoForward() ? 1 : 0; }

private:
    std::vector<Selection> entries_ = std::vector<Selection>(1);
    std::size_t position_ = 0;
};

/// The source position that a selection stands for: its line, else its site's, else its function's.
Position positionOf(const Selection& selection, const Match& match);

} // namespace pgolens
