#pragma once

#include "core/report/Document.h"
#include "core/report/Figures.h"
#include "core/report/Report.h"

namespace pgolens {

/// The part of a document that is about one profile, with what all its sections need.
struct Page {
    Document& document;
    const Report& report;
    const ReportOptions& options;
    const Match& match = report.match();
    const Figures figures = figuresOf(match);

    /// "1,234 samples"
    std::string amount(std::uint64_t weight) const;
    /// Of the total weight.
    std::string share(std::uint64_t weight) const;
    /// How many of the `available` rows of a list are shown.
    std::size_t rowsOf(std::size_t available) const;
    /// Adds nothing without rows. The heading says so if more are `available`.
    void addTable(llvm::StringRef heading, Document::Table table, std::size_t available = 0) const;
};

/// For `Document::Column::isNumber`.
inline constexpr bool numeric = true;

/// "parse (reader.c:12)"
std::string describePlace(Name function, Guid guid, const Position& position);

void addSampleSections(const Page& page);
void addMemorySections(const Page& page);
/// What LLVM's salvage, which `option` turns on, does or would do.
void addSalvageItems(const Page& page, llvm::StringRef option);

} // namespace pgolens
