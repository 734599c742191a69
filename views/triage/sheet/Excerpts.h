#pragma once

#include "core/diagnose/Conditionals.h"
#include "core/diagnose/InlinedChanges.h"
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
    /// Those among them that the preprocessor left out.
    std::vector<LeftOutLines> leftOut;
    /// It is a callee that is inlined into the function, most of whose parts lie elsewhere.
    bool isOfCallee = false;

    bool holds(const Position& position) const {
        return start.line != 0 && position.file == start.file && position.line >= start.line &&
               position.line <= lastLine;
    }
};

/// Reads files, so it is not for the UI thread. `roots` are as for `findSource`.
/// With `callee`, it reads that in place of the function.
/// A file that was edited in place is never passed off as the trained source.
Sides<TextExcerpt> readExcerpts(const Analysis& analysis, const Proposal& proposal,
                                const Comparison& comparison, const Sides<QStringList>& roots,
                                const InlinedChange* callee);

} // namespace pgolens
