#include "app/cli/diff/DiffReport.h"

#include "core/match/ValueTargets.h"
#include "core/support/Demangle.h"

namespace pgolens {

void writeDiff(const ProfileDiff& diff, ReportFormat format, std::size_t top, llvm::raw_ostream& out) {
    if (format == ReportFormat::Json)
        writeDiffJson(diff, top, out);
    else if (format == ReportFormat::Csv)
        writeDiffCsv(diff, top, out);
    else if (format == ReportFormat::Markdown)
        writeMarkdown(composeDiff(diff, top), out);
    else
        writeText(composeDiff(diff, top), out);
}

std::vector<const FunctionChange*> functionsThat(const ProfileDiff& diff,
                                                 bool (FunctionChange::*test)() const) {
    std::vector<const FunctionChange*> found;
    for (const FunctionChange& function : diff.functions)
        if ((function.*test)())
            found.push_back(&function);
    return found;
}

std::string describeTarget(const Target& target, SiteRole role) {
    if (role == SiteRole::MemOp)
        return describeSizes(target.value) + " bytes";
    return target.value == 0 ? "an unknown target" : foldedName(labelOf(target.name, target.value));
}

} // namespace pgolens
