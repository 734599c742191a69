#include "core/report/Page.h"
#include "core/support/Format.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/FormatVariadic.h>

namespace pgolens {
namespace {

using llvm::formatv;

void addUnreadSamples(const Page& page) {
    Document::Table lost = {{{"Samples", numeric}, {"Share", numeric}, {"They are"}}};
    Document::Table placeless = lost;
    for (const UnreadSamples& samples : page.match.unreadSamples)
        (samples.state == State::Matched ? placeless : lost)
            .rows.push_back({{formatCount(samples.count), page.share(samples.count), samples.cause.str()}});
    page.addTable("Why the compiler drops samples", std::move(lost));
    page.addTable("Samples that no build of this source can place, which count as matched",
                  std::move(placeless));
}

void addStaleness(const Page& page) {
    const Figures& figures = page.figures;
    page.document.add(Document::Heading{"Staleness"});
    if (page.match.program->stage() == Stage::Probes)
        page.document.add(Document::Item{
            formatv("Functions with a wrong checksum: {0:N} of {1:N}, with {2} ({3}).",
                    figures.wrongChecksums.count, figures.profiled.count,
                    page.amount(figures.wrongChecksums.weight), page.share(figures.wrongChecksums.weight))});
    page.document.add(Document::Item{
        formatv("Mismatched call sites: {0:N} of {1:N}, with {2:N} of {3:N} call-site samples ({4}).",
                figures.lostCallSites.count, figures.callSites.count, figures.lostCallSites.weight,
                figures.callSites.weight,
                formatPercent(shareOf(figures.lostCallSites.weight, figures.callSites.weight)))});
    addSalvageItems(page, "-salvage-stale-profile");
}

llvm::StringRef meaningOf(llvm::StringRef figure) {
    return llvm::StringSwitch<llvm::StringRef>(figure)
        .Case("NumStaleProfileFunc", "functions with a wrong checksum")
        .Case("TotalProfiledFunc", "functions with a record out of line")
        .Case("MismatchedFunctionSamples", "samples under a wrong checksum")
        .Case("TotalFunctionSamples", "samples of all those records")
        .Case("NumCallGraphRecoveredProfiledFunc", "renamed functions that salvage finds")
        .Case("NumCallGraphRecoveredFuncSamples", "samples of the renamed functions")
        .Case("NumMismatchedCallsites", "call sites that do not fit, even after salvage")
        .Case("NumRecoveredCallsites", "call sites that salvage finds")
        .Case("TotalProfiledCallsites", "all call sites")
        .Case("MismatchedCallsiteSamples", "samples at call sites that do not fit")
        .Case("RecoveredCallsiteSamples", "samples at call sites that salvage finds")
        .Default("");
}

void addLlvmStats(const Page& page) {
    Document::Table table = {{{"Figure"}, {"Value", numeric}, {"Counts"}}};
    for (const auto& [name, value] : page.match.llvmStats)
        table.rows.push_back({{name, formatCount(value), meaningOf(name).str()}});
    page.addTable("LLVM's own figures (llvm_stats), which weigh samples by code size", std::move(table));
}

} // namespace

void addSampleSections(const Page& page) {
    addUnreadSamples(page);
    addStaleness(page);
    addLlvmStats(page);
}

} // namespace pgolens
