#pragma once

#include "core/jobs/Analysis.h"
#include "views/triage/sheet/Sides.h"

#include <QStringList>

namespace pgolens {

/// The lines of one version of a function.
struct TextExcerpt {
    /// Its line is 0 without debug information.
    Position start;
    std::uint32_t lastLine = 0;
    /// From `start` on, less their common indentation. Empty if the source is not to be had.
    QStringList lines;

    bool holds(const Position& position) const {
        return start.line != 0 && position.file == start.file && position.line >= start.line &&
               position.line <= lastLine;
    }
};

/// Reads files, so it is not for the UI thread. `roots` are as for `findSource`.
/// A file that was edited in place is never passed off as the trained source.
Sides<TextExcerpt> readExcerpts(const Analysis& analysis, const Proposal& proposal,
                                const Comparison& comparison, const Sides<QStringList>& roots);

} // namespace pgolens
