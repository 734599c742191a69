#include "core/report/Figures.h"
#include "core/report/LossWriters.h"
#include "core/support/Format.h"

#include <llvm/Support/FormatVariadic.h>

namespace pgolens {
namespace {

using llvm::formatv;

std::string describeChange(const Report& report) {
    const NewLosses& losses = report.change->losses;
    const Weights& weights = report.match().weights;
    const auto share = [&](std::uint64_t weight) { return formatPercent(shareOf(weight, weights.total())); };
    if (losses.weight == 0)
        return formatv("This change loses none of the profile{0}. The compiler takes {1} of the weight.",
                       report.change->unchecked > 0 ? " that could be checked" : "", share(weights.used()));
    const RepairedWeight& repair = report.match().repair;
    return formatv(
        "This change loses {0} of the weight, in {1}; the compiler now takes {2}. Repair wins back {3} of "
        "that loss{4}.{5}",
        share(losses.weight), formatAmount(losses.functions.size(), "function"), share(weights.used()),
        formatPercent(shareOf(losses.recovered, losses.weight)),
        report.hasBaseline ? "" : ", and may win more with --baseline",
        repair.estimated == 0 ? ""
                              : " Its result is " + formatPercent(repair.estimatedShare()) + " estimated.");
}

void addGates(Document& document, const Report& report, const ReportOptions& options) {
    const auto add = [&](bool passes, const std::string& reason) {
        document.add(Document::Paragraph{formatv("Gate {0}: {1}.", passes ? "passed" : "FAILED", reason)});
    };
    if (const std::optional<double> most = options.failNewLossOver)
        add(passesChangeGate(report, *most), describeChangeGate(report, *most));
    if (const std::optional<double> most = options.failEstimatedOver)
        add(passesEstimateGate(report, *most), describeEstimateGate(report, *most));
    if (const std::optional<double> least = options.failUnder)
        add(passesGate(report, *least), describeGate(report, *least));
}

} // namespace

Document composeChange(llvm::ArrayRef<Report> reports, const ReportOptions& options) {
    Document document;
    for (const Report& report : reports) {
        const Match& match = report.match();
        const ChangeCost& change = *report.change;
        document.add(Document::Title{
            formatv("{0}: new losses since {1}", match.profile->path, shortHash(change.since.hash))});
        document.add(Document::Paragraph{describeChange(report)});
        addNewLosses(document, change.losses, match.weights.total(), options.top);
        addGates(document, report, options);
        for (const FailedUnit& unit : match.program->failedUnits())
            document.add(Document::Paragraph{"A unit failed, so its functions count as lost: " + unit.error});
        for (const std::string& note : change.notes)
            document.add(Document::Paragraph{note});
    }
    return document;
}

void writeChangeCsv(llvm::ArrayRef<Report> reports, const ReportOptions& options, llvm::raw_ostream& out) {
    out << "name,guid,new_loss,recovered,file,line,cause,profile\n";
    for (const Report& report : reports) {
        const llvm::ArrayRef<NewLoss> losses = report.change->losses.functions;
        for (const NewLoss& loss : losses.take_front(options.top.value_or(losses.size())))
            out << formatv("{0},{1},{2},{3},{4},{5},{6},{7}\n", csvField(symbolOf(loss.name)), loss.guid,
                           loss.weight, loss.recovered, csvField(loss.file), loss.line,
                           csvField(loss.cause.text()), csvField(report.match().profile->path));
    }
}

void writeChangeFields(llvm::json::OStream& json, const Report& report, const ReportOptions& options) {
    const ChangeCost& change = *report.change;
    json.attribute("commit", change.since.hash);
    json.attribute("unchecked", change.unchecked);
    if (const std::optional<double> most = options.failNewLossOver)
        json.attributeObject("gate", [&] {
            json.attribute("fail_new_loss_over", *most);
            json.attribute("percent", newLossPercent(report));
            json.attribute("passed", passesChangeGate(report, *most));
        });
    json.attributeArray("notes", [&] {
        for (const std::string& note : change.notes)
            json.value(printable(note));
    });
    writeLossFields(json, change.losses, options.top);
}

} // namespace pgolens
