#pragma once

#include "core/jobs/Annotation.h"
#include "views/models/Column.h"

namespace pgolens {

bool isKeptApart(const FoldGroup& group, const std::set<std::string>& keptApart);

std::vector<Column> groupColumns(const std::shared_ptr<const FoldPreview>& preview,
                                 const std::set<std::string>& keptApart);
std::vector<Column> memberColumns(const std::shared_ptr<const FoldGroup>& group, bool isApart);
/// One column for each member, and one for the folded function.
std::vector<Column> instructionColumns(const std::shared_ptr<const FoldGroup>& group, bool isApart);

} // namespace pgolens
