#include "core/report/Figures.h"
#include "core/report/LossWriters.h"
#include "core/report/Page.h"
#include "core/support/Format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Chrono.h>
#include <llvm/Support/FormatVariadic.h>

namespace pgolens {
namespace {

using llvm::formatv;

std::string dayOf(const Commit& commit) {
    return formatv("{0:%Y-%m-%d}", llvm::sys::toUtcTime(commit.time));
}

Document::Row rowOf(const CommitCost& cost, llvm::StringRef remark) {
    const bool compiles = cost.failure.empty();
    const auto figure = [&](double share) { return compiles ? formatPercent(share) : "-"; };
    return {{shortHash(cost.commit.hash), dayOf(cost.commit), figure(cost.takenShare()),
             figure(cost.guessedShare()),
             cost.losses.weight == 0 ? "" : figure(shareOf(cost.losses.weight, cost.weights.total())),
             cost.commit.subject},
            compiles ? remark.str() : "does not compile: " + cost.failure};
}

Document compose(const History& history, const ReportOptions& options) {
    Document document;
    document.add(Document::Title{
        formatv("{0}: {1} since training", history.profile, formatAmount(history.commits.size(), "commit"))});
    document.add(
        Document::Paragraph{"Taken is the share of the weight that the compiler uses without repair, Guessed "
                            "the share of the repaired profile that no run has counted, and Cost what the "
                            "commit lost."});
    Document::Table table = {
        {{"Commit"}, {"Date"}, {"Taken", numeric}, {"Guessed", numeric}, {"Cost", numeric}, {"Subject"}},
        "Note"};
    table.rows.push_back(rowOf(history.trained, "trained here"));
    bool followsFailure = false;
    for (const CommitCost& cost : history.commits) {
        const bool isShared = std::exchange(followsFailure, !cost.failure.empty()) && cost.losses.weight > 0;
        table.rows.push_back(
            rowOf(cost, isShared ? "its cost includes that of the commits which do not compile" : ""));
    }
    document.add(std::move(table));
    for (const CommitCost& cost : history.commits) {
        if (cost.losses.weight == 0)
            continue;
        document.add(Document::Heading{shortHash(cost.commit.hash) + ' ' + cost.commit.subject});
        addNewLosses(document, cost.losses, cost.weights.total(), options.top);
    }
    document.add(Document::Heading{"Verdict"});
    for (const std::string& note : history.notes)
        document.add(Document::Paragraph{note});
    document.add(Document::Paragraph{adviceOn(history).text});
    return document;
}

void writeCommit(llvm::json::OStream& json, const CommitCost& cost, std::optional<std::size_t> top) {
    json.attribute("commit", cost.commit.hash);
    json.attribute("subject", cost.commit.subject);
    json.attribute("time", cost.commit.time);
    if (!cost.failure.empty()) {
        json.attribute("failed", true);
        json.attribute("error", printable(cost.failure));
    }
    json.attributeObject("weight", [&] {
        json.attribute("total", cost.weights.total());
        for (const State state : weightedStates)
            json.attribute(stateName(state), cost.weights[state]);
    });
    json.attributeObject("repair", [&] {
        json.attribute("measured", cost.repair.measured);
        json.attribute("estimated", cost.repair.estimated);
    });
    writeLossFields(json, cost.losses, top);
}

void writeJson(const History& history, const ReportOptions& options, llvm::raw_ostream& out) {
    const Advice advice = adviceOn(history);
    llvm::json::OStream json(out, 1);
    json.object([&] {
        json.attribute("schema", 1);
        json.attribute("kind", kindName(history.kind));
        json.attribute("profile", printable(history.profile));
        json.attribute("weight_unit", weightUnit(history.kind));
        json.attribute("train_again", advice.trainsAgain);
        json.attribute("summary", advice.text);
        json.attributeArray("notes", [&] {
            for (const std::string& note : history.notes)
                json.value(printable(note));
        });
        json.attributeObject("trained", [&] { writeCommit(json, history.trained, options.top); });
        json.attributeArray("commits", [&] {
            for (const CommitCost& cost : history.commits)
                json.object([&] { writeCommit(json, cost, options.top); });
        });
    });
    out << '\n';
}

void writeCsv(const History& history, llvm::raw_ostream& out) {
    out << "commit,date,subject,total,taken,measured,estimated,new_loss,functions,error\n";
    for (const CommitCost& cost : history.commits) {
        const auto names =
            llvm::map_range(cost.losses.functions, [](const NewLoss& loss) { return symbolOf(loss.name); });
        out << formatv("{0},{1},{2},{3},{4},{5},{6},{7},{8},{9}\n", cost.commit.hash, dayOf(cost.commit),
                       csvField(cost.commit.subject), cost.weights.total(), cost.weights.used(),
                       cost.repair.measured, cost.repair.estimated, cost.losses.weight,
                       csvField(llvm::join(names, " ")), csvField(cost.failure));
    }
}

} // namespace

void writeHistory(const History& history, const ReportOptions& options, llvm::raw_ostream& out) {
    switch (options.format) {
    case ReportFormat::Text:
        return writeText(compose(history, options), out);
    case ReportFormat::Markdown:
        return writeMarkdown(compose(history, options), out);
    case ReportFormat::Json:
        return writeJson(history, options, out);
    case ReportFormat::Csv:
        return writeCsv(history, out);
    }
}

} // namespace pgolens
