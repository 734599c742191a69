#pragma once

#include "core/diagnose/Diagnosis.h"
#include "core/match/WrongHints.h"

#include <llvm/Support/raw_ostream.h>

namespace pgolens {

struct ChangeCost;

/// What there is to say about one layer of one profile.
struct Report {
    std::shared_ptr<const Recovery> recovery;
    std::vector<Diagnosis> diagnoses;
    /// As from `healthSentence`.
    std::string health;
    std::vector<WrongHint> wrongHints;
    /// That of the file's CS layer, which the compiler loads after this one. The gate holds for it too.
    std::shared_ptr<const Report> csLayer;
    /// With `--since`.
    std::shared_ptr<const ChangeCost> change;
    bool hasBaseline = false;

    const Match& match() const { return *recovery->match; }
};

enum class ReportFormat : std::uint8_t { Text, Json, Csv, Markdown };

struct ReportOptions {
    ReportFormat format = ReportFormat::Text;
    /// The most rows of each list; none for all.
    std::optional<std::size_t> top;
    /// The percentage of the weight that the compiler has to take.
    std::optional<double> failUnder;
    /// The percentage of the repaired profile that may be estimated.
    std::optional<double> failEstimatedOver;
    /// The percentage of the weight that the change since a revision may lose.
    std::optional<double> failNewLossOver;
    /// Branch hints are held against samples without running LLVM's loader.
    bool estimatesHints = false;
};

void writeReports(llvm::ArrayRef<Report> reports, const ReportOptions& options, llvm::raw_ostream& out);

/// Whether the compiler takes at least `percent` of the weight without repair, and that figure is sound. That
/// has to hold for the CS layer too, if it was checked.
bool passesGate(const Report& report, double percent);
/// "the compiler takes 76.80% of the weight, and the gate asks for 90%"
std::string describeGate(const Report& report, double percent);

/// The same for the report's `change`, which may lose `percent` at most. What could not be checked counts as
/// lost.
bool passesChangeGate(const Report& report, double percent);
std::string describeChangeGate(const Report& report, double percent);
double newLossPercent(const Report& report);

/// The same for the estimates, which may be `percent` of the repaired profile at most.
bool passesEstimateGate(const Report& report, double percent);
std::string describeEstimateGate(const Report& report, double percent);
double estimatedPercent(const Report& report);

} // namespace pgolens
