#pragma once

#include "core/history/ChangeCost.h"
#include "core/history/History.h"
#include "core/report/Document.h"
#include "core/report/Report.h"

#include <llvm/Support/JSON.h>

namespace pgolens {

/// The new losses as a table, each with its line. `top` is the most rows.
void addNewLosses(Document& document, const NewLosses& losses, std::uint64_t total,
                  std::optional<std::size_t> top);

/// The fields "new_loss", "recovered", "regained" and "functions".
void writeLossFields(llvm::json::OStream& json, const NewLosses& losses, std::optional<std::size_t> top);

/// What `report --since` prints in place of the whole report, and its part of the JSON.
Document composeChange(llvm::ArrayRef<Report> reports, const ReportOptions& options);
void writeChangeCsv(llvm::ArrayRef<Report> reports, const ReportOptions& options, llvm::raw_ostream& out);
void writeChangeFields(llvm::json::OStream& json, const Report& report, const ReportOptions& options);

void writeHistory(const History& history, const ReportOptions& options, llvm::raw_ostream& out);

} // namespace pgolens
