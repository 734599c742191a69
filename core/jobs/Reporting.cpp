#include "core/jobs/Reporting.h"

#include "core/jobs/HintWarnings.h"

namespace pgolens {

Expected<Report> reportOf(const Analysis& analysis, const Inputs& inputs, const ReportOptions& options,
                          Job& job) {
    Report report = {analysis.recovery, analysis.diagnoses, analysis.health};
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

} // namespace pgolens
