#pragma once

#include "views/models/Column.h"

namespace pgolens {

/// The function's name, with all about it in the tooltip. An allocator comes after who asked it for memory.
Column functionColumn(const std::shared_ptr<const Match>& match, const Cells<FunctionId>& function);

/// A cause in words, which takes spare width.
Column causeColumn(Cells<Name> cause);

/// "call", "indirect call", "memory size", "vtable" or "allocation".
QString roleText(SiteRole role);
/// "cold", "not cold" and so on.
QString hintText(AllocationHint hint);
/// A callee's or a vtable's name, or a range of sizes.
QString targetText(const Target& target, SiteRole role, bool folded);
/// The saturating sum of its targets' counts.
std::uint64_t recordedCount(const SiteMatch& site);

} // namespace pgolens
