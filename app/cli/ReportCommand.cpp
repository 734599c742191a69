#include "app/cli/FormatOptions.h"
#include "app/cli/SharedOptions.h"
#include "core/jobs/Reporting.h"
#include "core/support/Files.h"

#include <cmath>

namespace pgolens {
namespace {

/// Enough records of a huge profile for its diagnoses, and few enough to cost nothing.
constexpr std::size_t leastBrowsedRecords = 1000;

class ReportCommand : public Command {
public:
    void declareOptions(CLI::App& command) override {
        arguments_.declare(command);
        command.get_option("--profile")->required();
        declareFormatOptions(command, options_);
        command
            .add_option("--fail-under", options_.failUnder,
                        "Exit with 1 if the compiler takes less than this share of the weight")
            ->type_name("PERCENT")
            ->check(CLI::Range(0.0, 100.0).description(""));
        command
            .add_option("--fail-estimated-over", options_.failEstimatedOver,
                        "Exit with 1 if more than this share of the repaired profile is estimated")
            ->type_name("PERCENT")
            ->check(CLI::Range(0.0, 100.0).description(""));
        CLI::Option* since =
            command
                .add_option("--since", since_, "Report only what the change since this git revision loses")
                ->type_name("REV");
        command
            .add_option("--fail-new-loss-over", options_.failNewLossOver,
                        "Exit with 1 if that change loses more than this share of the weight")
            ->type_name("PERCENT")
            ->check(CLI::Range(0.0, 100.0).description(""))
            ->needs(since);
        command.add_flag("--estimate-hints", options_.estimatesHints,
                         "Check branch hints against samples without running LLVM's loader");
    }

    Expected<ExitStatus> run(Job& job) override {
        Inputs& inputs = arguments_.inputs;
        if (options_.failUnder && inputs.code.empty())
            return problem(
                "--fail-under needs CODE: without it, nothing is known of what the compiler takes");
        if (options_.failUnder && std::isnan(*options_.failUnder))
            return problem("--fail-under needs a number from 0 to 100");
        if (options_.failEstimatedOver && (inputs.code.empty() || std::isnan(*options_.failEstimatedOver)))
            return problem("--fail-estimated-over needs CODE, and a number from 0 to 100");
        if (options_.failNewLossOver && std::isnan(*options_.failNewLossOver))
            return problem("--fail-new-loss-over needs a number from 0 to 100");
        options_.top = rowLimit(options_);
        if (options_.top)
            inputs.matchOptions.heaviest = std::max(*options_.top, leastBrowsedRecords);

        Expected<std::vector<Report>> reports = makeReports(job);
        if (!reports)
            return reports.takeError();
        if (Error error = writeFile("-", [&](llvm::raw_ostream& out) {
                writeReports(*reports, options_, out);
                return Error::success();
            }))
            return error;
        ExitStatus status = ExitStatus::Done;
        for (const Report& report : *reports)
            status = std::max(status, judge(report));
        return status;
    }

private:
    /// One for each profile: its main layer, or the chosen one.
    Expected<std::vector<Report>> makeReports(Job& job) const {
        Expected<Decisions> decisions = arguments_.readDecisions();
        if (!decisions)
            return decisions.takeError();
        Expected<std::vector<Analysis>> analyses = analyze(arguments_.inputs, *decisions, job);
        if (!analyses)
            return analyses.takeError();
        Expected<std::vector<Report>> reports = reportsOf(*analyses, arguments_.inputs, options_, job);
        if (reports && since_)
            if (Error error = addChangesSince(*since_, *reports, arguments_.inputs, *decisions, job))
                return error;
        return reports;
    }

    ExitStatus judge(const Report& report) const {
        const Match& match = report.match();
        const auto refuse = [&](const llvm::Twine& cause, llvm::StringRef diagnosis) {
            printMessage(llvm::toString(fileProblem(match.profile->path, cause, diagnosis)));
            return ExitStatus::BadInput;
        };
        if (match.program && reportFailedUnits(match.program->failedUnits()) != ExitStatus::Done)
            return ExitStatus::BadInput;
        if (const Program* later = report.csLayer ? report.csLayer->match().program.get() : nullptr;
            later && reportFailedUnits(later->failedUnits()) != ExitStatus::Done)
            return ExitStatus::BadInput;
        if (const llvm::StringRef reason = whyNotMatchable(match);
            !reason.empty() && !arguments_.inputs.code.empty())
            return refuse(reason, "wrong-kind");
        if (const std::optional<double> most = options_.failNewLossOver;
            most && !passesChangeGate(report, *most)) {
            printMessage(match.profile->path + ": " + describeChangeGate(report, *most));
            return ExitStatus::ThresholdFailed;
        }
        if (const std::optional<double> most = options_.failEstimatedOver;
            most && !passesEstimateGate(report, *most)) {
            printMessage(match.profile->path + ": " + describeEstimateGate(report, *most));
            return ExitStatus::ThresholdFailed;
        }
        if (!options_.failUnder)
            return ExitStatus::Done;
        if (match.weights.total() == 0)
            return refuse("it holds no weight, so --fail-under has nothing to compare", "empty-profile");
        if (report.csLayer && !report.csLayer->match().program)
            printMessage(match.profile->path + ": the gate does not cover its CS layer: " +
                         whyNotMatchable(report.csLayer->match()));
        if (passesGate(report, *options_.failUnder))
            return ExitStatus::Done;
        printMessage(match.profile->path + ": " + describeGate(report, *options_.failUnder));
        return ExitStatus::ThresholdFailed;
    }

    MatchingArguments arguments_;
    ReportOptions options_;
    std::optional<std::string> since_;
};

const Commands::Add<ReportCommand> registration("report",
                                                "Show what the compiler takes of a profile, and why");

} // namespace
} // namespace pgolens
