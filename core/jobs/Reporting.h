#pragma once

#include "core/jobs/Analysis.h"
#include "core/report/Report.h"

namespace pgolens {

/// Adds the wrong hints, for which a sample profile goes through LLVM's loader unless `options` spare that.
Expected<Report> reportOf(const Analysis& analysis, const Inputs& inputs, const ReportOptions& options,
                          Job& job);

/// One report for each profile: on its first layer among `analyses`, with its CS layer if code was given.
Expected<std::vector<Report>> reportsOf(llvm::ArrayRef<Analysis> analyses, const Inputs& inputs,
                                        const ReportOptions& options, Job& job);

/// Gives each report what today's code has lost since it forked from `revision`.
Error addChangesSince(const std::string& revision, llvm::MutableArrayRef<Report> reports,
                      const Inputs& inputs, const Decisions& decisions, Job& job);

} // namespace pgolens
