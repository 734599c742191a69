#pragma once

#include "core/report/Document.h"
#include "core/report/Report.h"

namespace pgolens {

/// The report for people.
Document compose(llvm::ArrayRef<Report> reports, const ReportOptions& options);

void writeJson(llvm::ArrayRef<Report> reports, const ReportOptions& options, llvm::raw_ostream& out);
void writeCsv(llvm::ArrayRef<Report> reports, const ReportOptions& options, llvm::raw_ostream& out);

} // namespace pgolens
