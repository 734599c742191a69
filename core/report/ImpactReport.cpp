#include "core/report/ImpactReport.h"

#include "core/report/Page.h"
#include "core/support/Demangle.h"
#include "core/support/Format.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace pgolens {
namespace {

using llvm::formatv;

template <typename Item>
llvm::ArrayRef<Item> firstOf(const std::vector<Item>& items, const ReportOptions& options) {
    return llvm::ArrayRef(items).take_front(options.top.value_or(items.size()));
}

void addFunction(Document& document, const FunctionImpact& function, const Impact& impact,
                 const ReportOptions& options) {
    document.add(Document::Heading{describePlace(function.name, function.name.guid(), function.position)});
    std::string text = formatCount(function.weight) + ' ' + weightUnit(impact.given->kind).str() + '.';
    if (!function.isLeftToLink)
        text += " Before: " + describeCode(function.code.before) +
                ". After: " + describeCode(function.code.after) + '.';
    Document::Table table = {{{"Count", numeric}, {"Made"}, {"Decision"}, {"Place"}}, "Reasons"};
    for (const ChangedOptimization& change : firstOf(function.optimizations, options))
        if (change.elsewhere.empty())
            table.rows.push_back({{formatCount(change.count), change.isLost ? "only after" : "only before",
                                   optimizationName(change.kind).str() +
                                       (change.callee.empty() ? "" : ' ' + foldedName(change.callee.text())),
                                   formatv("{0}:{1}", change.position.file.text(), change.position.line)},
                                  "before: " + describeReason(change, /*isAfter=*/false) +
                                      "; after: " + describeReason(change, /*isAfter=*/true)});
    const std::size_t real = llvm::count_if(
        function.optimizations, [](const ChangedOptimization& change) { return change.elsewhere.empty(); });
    if (real > table.rows.size())
        text += formatv(" Of {0} that differ, these count most:", formatAmount(real, "decision"));
    document.add(Document::Paragraph{text});
    if (!table.rows.empty())
        document.add(std::move(table));
}

Document compose(const Impact& impact, const ReportOptions& options) {
    Document document;
    document.add(Document::Title{"Impact of " + impact.given->profile->path});
    document.add(Document::Paragraph{describeImpact(impact)});
    std::vector<const FunctionImpact*> differing;
    for (const FunctionImpact& function : impact.functions)
        if (function.reallyDiffers())
            differing.push_back(&function);
    const llvm::ArrayRef<const FunctionImpact*> shown = firstOf(differing, options);
    std::string builds = describeBuilds(impact);
    if (!shown.empty() && shown.size() < differing.size())
        builds += " Below are the hottest " + formatCount(shown.size()) + '.';
    document.add(Document::Paragraph{builds});
    for (const std::string& note : impact.notes)
        document.add(Document::Paragraph{note});
    for (const FunctionImpact* function : shown)
        addFunction(document, *function, impact, options);
    return document;
}

class JsonWriter {
public:
    JsonWriter(llvm::json::OStream& json, const ReportOptions& options) : json_(json), options_(options) {}

    void write(const Impact& impact) {
        json_.attribute("schema", 1);
        json_.attribute("kind", kindName(impact.given->kind));
        text("profile", impact.given->profile->path);
        if (!impact.against.empty())
            text("against", impact.against);
        json_.attribute("weight_unit", weightUnit(impact.given->kind));
        text("summary", describeImpact(impact));
        const ImpactSum sum = sumOf(impact);
        for (const auto& [key, amounts] : {std::pair("lost", sum.lost), {"extra", sum.extra}})
            json_.attributeObject(key, [&] {
                for (const auto [kind, amount] : llvm::enumerate(amounts))
                    json_.attribute(optimizationName(static_cast<OptimizationKind>(kind)), amount);
            });
        json_.attribute("not_in_hot_section", sum.notInHotSection);
        sides("size", sum.size.before, sum.size.after);
        json_.attribute("compiled_units", impact.compiledUnits);
        json_.attribute("partial", impact.isPartial);
        json_.attributeArray("notes", [&] {
            for (const std::string& note : impact.notes)
                json_.value(printable(note));
        });
        list("failed_units", llvm::ArrayRef(impact.failedUnits));
        list("functions", firstOf(impact.functions, options_));
    }

private:
    void text(llvm::StringRef key, llvm::StringRef value) { json_.attribute(key, printable(value)); }

    void sides(llvm::StringRef key, const llvm::json::Value& before, const llvm::json::Value& after) {
        json_.attributeObject(key, [&] {
            json_.attribute("before", before);
            json_.attribute("after", after);
        });
    }

    template <typename Item>
    void list(llvm::StringRef key, llvm::ArrayRef<Item> items) {
        json_.attributeArray(key, [&] {
            for (const Item& item : items)
                json_.object([&] { write(item); });
        });
    }

    void write(const FailedUnit& unit) {
        text("unit", unit.name);
        text("error", unit.error);
    }

    void write(const FunctionImpact& function) {
        const auto& [before, after] = function.code;
        text("name", function.name.text());
        text("demangled", demangle(function.name.text()));
        text("unit", function.unit->name.text());
        text("file", function.position.file.text());
        json_.attribute("line", function.position.line);
        json_.attribute("weight", function.weight);
        if (function.isLeftToLink)
            json_.attribute("left_to_link", true);
        sides("size", before.size, after.size);
        sides("split_size", before.splitSize, after.splitSize);
        sides("section", printable(before.section), printable(after.section));
        list("decisions", firstOf(function.optimizations, options_));
    }

    void write(const ChangedOptimization& change) {
        json_.attribute("kind", optimizationName(change.kind));
        text("callee", change.callee.text());
        text("file", change.position.file.text());
        json_.attribute("line", change.position.line);
        json_.attribute("column", change.position.column);
        json_.attribute("count", change.count);
        json_.attribute("hot", change.isHot);
        json_.attribute("before", !change.isLost);
        json_.attribute("after", change.isLost);
        sides("reason", printable(change.reason.before), printable(change.reason.after));
        if (!change.elsewhere.empty())
            text("elsewhere", change.elsewhere.text());
    }

    llvm::json::OStream& json_;
    const ReportOptions& options_;
};

void writeCsv(const Impact& impact, const ReportOptions& options, llvm::raw_ostream& out) {
    out << "name,unit,change,callee,file,line,count,before,after,reason_before,reason_after,elsewhere\n";
    for (const FunctionImpact& function : firstOf(impact.functions, options)) {
        const std::string start = csvField(function.name.text()) + ',' + csvField(function.unit->name.text());
        const auto addIfChanged = [&](llvm::StringRef change, const auto& before, const auto& after) {
            if (before != after)
                out << formatv("{0},{1},,{2},{3},{4},{5},{6},,,\n", start, change,
                               csvField(function.position.file.text()), function.position.line,
                               function.weight, before, after);
        };
        const auto& [before, after] = function.code;
        addIfChanged("size", before.size, after.size);
        addIfChanged("split-size", before.splitSize, after.splitSize);
        addIfChanged("section", csvField(before.section), csvField(after.section));
        for (const ChangedOptimization& change : firstOf(function.optimizations, options))
            out << formatv("{0},{1},{2},{3},{4},{5},{6},{7},{8},{9},{10}\n", start,
                           optimizationName(change.kind), csvField(change.callee.text()),
                           csvField(change.position.file.text()), change.position.line, change.count,
                           !change.isLost, change.isLost, csvField(change.reason.before),
                           csvField(change.reason.after), csvField(change.elsewhere.text()));
    }
}

} // namespace

void writeImpact(const Impact& impact, const ReportOptions& options, llvm::raw_ostream& out) {
    switch (options.format) {
    case ReportFormat::Text:
        return writeText(compose(impact, options), out);
    case ReportFormat::Markdown:
        return writeMarkdown(compose(impact, options), out);
    case ReportFormat::Csv:
        return writeCsv(impact, options, out);
    case ReportFormat::Json:
        break;
    }
    llvm::json::OStream json(out, 1);
    json.object([&] { JsonWriter(json, options).write(impact); });
    out << '\n';
}

} // namespace pgolens
