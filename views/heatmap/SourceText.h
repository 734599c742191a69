#pragma once

#include "core/callgraph/FilteredProfile.h"
#include "core/heat/LineHeat.h"
#include "views/heatmap/CodeView.h"

#include <QStringList>

namespace pgolens {

/// The text of a source file, as it is on disk today.
struct SourceText {
    /// Why there is no text; empty if there is.
    QString error;
    QString path;
    QStringList lines;
    /// By line: whether it starts within a block comment.
    std::vector<bool> inComment;
};

/// One file with the heat of one function, and more faintly that of all others.
struct HeatedSource {
    std::shared_ptr<const Match> match;
    FunctionId function;
    FunctionHeat heat;
    Name file;
    std::shared_ptr<const SourceText> text;
    std::shared_ptr<const FileHeat> others;
    /// The profile to colour by, and its heat in the file; null for none.
    std::shared_ptr<const Match> second;
    std::shared_ptr<const FileHeat> secondHeat;
    /// Of `match`.
    std::shared_ptr<const FilteredProfile> profile;

    /// Without text, the rows reach as far as the heat does.
    int rowCount() const;
    CodeRow rowAt(int row) const;
    /// Null for a line that is not the function's.
    const LineHeat* ownHeat(std::uint32_t line) const;
    /// The function's lines in this file that have counts, hottest first.
    std::vector<std::uint32_t> hottestLines() const;

private:
    void addDifference(CodeRow& row) const;
};

struct SourceRequest {
    std::shared_ptr<const FilteredProfile> profile;
    std::shared_ptr<const FunctionIndex> index;
    FunctionId function;
    /// Empty for the function's own.
    Name file;
    QStringList roots;
    /// Its text and heat are reused where they still hold; may be null.
    std::shared_ptr<const HeatedSource> previous;
    /// A profile to compare with; may be null.
    std::shared_ptr<const Match> second;
};

/// Reads the file, so it is not for the UI thread.
HeatedSource loadSource(const SourceRequest& request);

} // namespace pgolens
