#include "core/jobs/Reporting.h"

#include "core/jobs/HintWarnings.h"
#include "core/jobs/HistoryJob.h"

namespace pgolens {

Expected<Report> reportOf(const Analysis& analysis, const Inputs& inputs, const ReportOptions& options,
                          Job& job) {
    Report report = {analysis.recovery, analysis.diagnoses, analysis.health};
    report.hasBaseline = analysis.baseline != nullptr;
    if (options.format == ReportFormat::Csv)
        return report;
    const Match& match = analysis.match();
    Expected<HintWarnings> warnings =
        options.estimatesHints ? HintWarnings() : loadHintWarnings(match, inputs, job);
    if (!warnings)
        return warnings.takeError();
    report.wrongHints = findWrongHints(match, inputs.matchOptions.misexpectTolerance, *warnings);
    return report;
}

Expected<std::vector<Report>> reportsOf(llvm::ArrayRef<Analysis> analyses, const Inputs& inputs,
                                        const ReportOptions& options, Job& job) {
    std::vector<Report> reports;
    for (const Analysis& analysis : analyses) {
        const Match& match = analysis.match();
        const bool isFirst = reports.empty() || reports.back().match().profile != match.profile;
        if (!isFirst && (!match.traits().earlierLayer || inputs.code.empty()))
            continue;
        Expected<Report> report = reportOf(analysis, inputs, options, job);
        if (!report)
            return report.takeError();
        if (isFirst)
            reports.push_back(std::move(*report));
        else if (reports.back().match().program || !match.program)
            reports.back().csLayer = std::make_shared<const Report>(std::move(*report));
        else // The code is that of a link, which says nothing of the first layer.
            reports.back() = std::move(*report);
    }
    return reports;
}

Error addChangesSince(const std::string& revision, llvm::MutableArrayRef<Report> reports,
                      const Inputs& inputs, const Decisions& decisions, Job& job) {
    std::vector<const Match*> matches;
    for (const Report& report : reports)
        matches.push_back(&report.match());
    Expected<std::vector<ChangeCost>> costs = costsSince(revision, matches, inputs, decisions, job);
    if (!costs)
        return costs.takeError();
    for (auto [report, cost] : llvm::zip_equal(reports, *costs)) {
        if (report.csLayer)
            cost.notes.emplace_back(
                "The profile's CS layer is left out here; --kind cs-instr compares that one.");
        report.change = std::make_shared<const ChangeCost>(std::move(cost));
    }
    return Error::success();
}

} // namespace pgolens
