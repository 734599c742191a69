#pragma once

#include "core/profile/SampleProfile.h"

namespace pgolens {

/// LLVM's order of functions: by name, or by GUID where names are not known.
bool symbolBefore(const Symbol& left, const Symbol& right);
/// The order of top-level records: by function, then by context.
bool contextBefore(const SampleRecord& left, const SampleRecord& right);
/// The order of inlinees.
bool callSiteBefore(const SampleRecord& left, const SampleRecord& right);
/// Heaviest first; equal counts in the order of their symbols.
void sortByCount(std::vector<SymbolCount>& counts);

/// Identifies a top-level record in any profile, whether or not that knows the names.
using ContextKey = std::vector<std::pair<Guid, SampleLocation>>;
ContextKey contextKeyOf(const SampleRecord& record);

/// Adds `weight` times the samples of `addend` to `sum`, with saturation. `sum` keeps its attributes.
/// An instance whose checksum differs from its partner's is left out, as LLVM does; the result is their
/// number.
std::size_t addSamples(SampleRecord& sum, const SampleRecord& addend, std::uint64_t weight = 1);

/// A record of the same function, context, call site and attributes, without samples.
SampleRecord withoutSamples(const SampleRecord& record);

} // namespace pgolens
