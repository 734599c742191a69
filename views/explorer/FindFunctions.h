#pragma once

#include "core/match/Match.h"

#include <QString>

namespace pgolens {

/// The functions whose name holds every word of `query`, in any case. Those that are called just that come
/// first, then those whose folded name holds the words, then the rest; each group is heaviest first.
/// A mangled name or a GUID finds its function too.
std::vector<FunctionId> findFunctions(const Match& match, const QString& query, std::size_t limit,
                                      const Job& job);

} // namespace pgolens
