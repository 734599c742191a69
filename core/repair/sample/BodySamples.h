#pragma once

#include "core/repair/sample/SampleMove.h"

namespace pgolens {

/// One instance's counts at today's locations, without call targets. New code gets estimates where `move` has
/// pairs of blocks to infer them from.
std::vector<BodySample> moveBody(const SampleRecord& record, const SampleMove& move,
                                 const SampleProfile& profile);

/// `blockSamples` of one instance.
std::vector<std::optional<std::uint64_t>> blockSamplesOf(const SampleRecord& record, const Function& function,
                                                         llvm::ArrayRef<Place> places,
                                                         const SampleProfile& profile);

/// Estimates the counts that a record of `function` lacks, from those that it has and from its inlinees.
/// Returns the sum of what it added.
std::uint64_t completeBody(SampleRecord& record, const Function& function, const SampleProfile& profile,
                           std::optional<std::uint64_t> entries = std::nullopt);

} // namespace pgolens
