#include "core/report/Report.h"

#include "core/diagnose/UnloadedWeight.h"
#include "core/report/LossWriters.h"
#include "core/report/Writers.h"
#include "core/support/Format.h"

#include <llvm/Support/Format.h>
#include <llvm/Support/FormatVariadic.h>

#include <cmath>

namespace pgolens {
namespace {

/// Why the share that the compiler takes says nothing; empty if it is sound.
llvm::StringRef doubtAbout(const Report& report) {
    if (report.match().program && !report.match().program->failedUnits().empty())
        return "not all of the code could be read";
    for (const Diagnosis& finding : report.diagnoses)
        if (!finding.gateFailure.empty())
            return finding.gateFailure;
    return {};
}

bool failsInCsLayer(const Report& report, double percent) {
    const Report* layer = report.csLayer.get();
    return layer && layer->match().program && layer->match().weights.total() > 0 &&
           !passesGate(*layer, percent);
}

} // namespace

void writeReports(llvm::ArrayRef<Report> reports, const ReportOptions& options, llvm::raw_ostream& out) {
    const bool isOfChange = reports.front().change != nullptr;
    const auto document = [&] {
        return isOfChange ? composeChange(reports, options) : compose(reports, options);
    };
    switch (options.format) {
    case ReportFormat::Text:
        return writeText(document(), out);
    case ReportFormat::Markdown:
        return writeMarkdown(document(), out);
    case ReportFormat::Json:
        return writeJson(reports, options, out);
    case ReportFormat::Csv:
        return isOfChange ? writeChangeCsv(reports, options, out) : writeCsv(reports, options, out);
    }
}

bool passesGate(const Report& report, double percent) {
    if (failsInCsLayer(report, percent))
        return false;
    if (!doubtAbout(report).empty())
        return false;
    const Match& match = report.match();
    const std::uint64_t used = match.weights.used() - unloadedWeightOf(match, report.diagnoses);
    const std::uint64_t total = match.weights.total();
    // Rounding must not hide a small loss from a gate of 100.
    if (percent >= 100)
        return used == total;
    return static_cast<double>(used) * 100 / static_cast<double>(total) >= percent;
}

std::string describeGate(const Report& report, double percent) {
    if (failsInCsLayer(report, percent))
        return "in the CS layer, " + describeGate(*report.csLayer, percent);
    if (const llvm::StringRef doubt = doubtAbout(report); !doubt.empty())
        return doubt.str();
    const Match& match = report.match();
    // Rounded down, so that a share which fails never reads as one that passes.
    const std::uint64_t used = match.weights.used() - unloadedWeightOf(match, report.diagnoses);
    const double hundredths = std::floor(10000.0L * used / match.weights.total());
    return llvm::formatv("the compiler takes {0:F2}% of the weight, and the gate asks for {1}%",
                         hundredths / 100, llvm::format("%g", percent));
}

double estimatedPercent(const Report& report) {
    const RepairedWeight& weight = report.match().repair;
    return std::max(100 * weight.estimatedShare(), report.csLayer ? estimatedPercent(*report.csLayer) : 0);
}

bool passesEstimateGate(const Report& report, double percent) {
    return doubtAbout(report).empty() && estimatedPercent(report) <= percent;
}

std::string describeEstimateGate(const Report& report, double percent) {
    if (const llvm::StringRef doubt = doubtAbout(report); !doubt.empty())
        return doubt.str();
    // Rounded up, so that a share which fails never reads as one that passes.
    return llvm::formatv("{0:F2}% of the repaired profile is estimated, and the gate allows {1}%",
                         std::ceil(100 * estimatedPercent(report)) / 100, llvm::format("%g", percent));
}

double newLossPercent(const Report& report) {
    const ChangeCost& change = *report.change;
    return 100 * shareOf(llvm::SaturatingAdd(change.losses.weight, change.unchecked),
                         report.match().weights.total());
}

bool passesChangeGate(const Report& report, double percent) {
    return doubtAbout(report).empty() && newLossPercent(report) <= percent;
}

std::string describeChangeGate(const Report& report, double percent) {
    if (const llvm::StringRef doubt = doubtAbout(report); !doubt.empty())
        return doubt.str();
    // Rounded up, so that a loss which fails never reads as one that passes.
    return llvm::formatv("the change {0} {1:F2}% of the weight, and the gate allows {2}%",
                         report.change->unchecked > 0 ? "may lose" : "loses",
                         std::ceil(100 * newLossPercent(report)) / 100, llvm::format("%g", percent));
}

} // namespace pgolens
