#include "core/diagnose/UnloadedWeight.h"
#include "core/report/Figures.h"
#include "core/report/LossWriters.h"
#include "core/report/Writers.h"
#include "core/support/Demangle.h"
#include "core/support/Format.h"

#include <llvm/Support/JSON.h>

namespace pgolens {
namespace {

constexpr int schemaVersion = 1;

/// Streams the fields of one report, since a tree of a large one would not fit in memory.
class JsonWriter {
public:
    JsonWriter(llvm::json::OStream& json, const Report& report, const ReportOptions& options)
        : json_(json), report_(report), match_(report.match()), options_(options) {}

    void writeFields() {
        json_.attribute("schema", schemaVersion);
        json_.attribute("kind", kindName(match_.kind));
        text("profile", match_.profile->path);
        text("format", match_.profile->format);
        json_.attributeArray("layers", [&] {
            for (const ProfileKind kind : match_.profile->kinds())
                json_.value(kindName(kind));
        });
        flag("probes", match_.profile->sample && match_.profile->sample->isProbeBased);
        text("summary", report_.health);
        json_.attribute("weight_unit", weightUnit(match_.kind));
        write(match_.weights);
        write(match_.repair);
        if (const llvm::StringRef reason = whyNotMatchable(match_); !reason.empty())
            text("not_matchable", reason);
        if (isCompared(match_))
            writeFigures();
        if (isSampleKind(match_.kind))
            json_.attributeObject("llvm_stats", [&] {
                for (const auto& [name, value] : match_.llvmStats)
                    json_.attribute(name, value);
            });
        if (report_.change)
            json_.attributeObject("since", [&] { writeChangeFields(json_, report_, options_); });
        list("diagnoses", report_.diagnoses);
        list("failed_units", match_.program ? match_.program->failedUnits() : std::vector<FailedUnit>());
        list("unused_decisions", report_.recovery->unusedDecisions);
        const llvm::ArrayRef<WrongHint> hints = report_.wrongHints;
        list("wrong_hints", hints.take_front(options_.top.value_or(hints.size())));
        list("functions", worstFunctions(match_, options_.top));
        if (match_.traits().weighsAllocations)
            list("allocations", worstAllocations(match_, options_.top));
        if (report_.csLayer)
            json_.attributeObject("cs_layer",
                                  [&] { JsonWriter(json_, *report_.csLayer, options_).writeFields(); });
    }

private:
    void text(llvm::StringRef key, llvm::StringRef value) {
        if (llvm::json::isUTF8(value))
            json_.attribute(key, value);
        else
            json_.attribute(key, llvm::json::fixUTF8(value));
    }
    void hash(llvm::StringRef key, std::uint64_t value) { json_.attribute(key, std::to_string(value)); }
    void flag(llvm::StringRef key, bool isSet) {
        if (isSet)
            json_.attribute(key, true);
    }
    template <typename Items>
    void list(llvm::StringRef key, const Items& items) {
        json_.attributeArray(key, [&] {
            for (const auto& item : items)
                json_.object([&] { write(item); });
        });
    }
    void tally(llvm::StringRef key, const Tally& tally) {
        json_.attribute(key, llvm::json::Object{{"count", tally.count}, {"weight", tally.weight}});
    }

    void writeFigures() {
        const Figures figures = figuresOf(match_);
        json_.attribute("units", match_.program->units().size());
        tally("not_given", figures.notGiven);
        if (options_.failUnder)
            json_.attributeObject("gate", [&] {
                json_.attribute("fail_under", *options_.failUnder);
                const std::uint64_t used =
                    match_.weights.used() - unloadedWeightOf(match_, report_.diagnoses);
                json_.attribute("percent", 100 * shareOf(used, match_.weights.total()));
                json_.attribute("passed", passesGate(report_, *options_.failUnder));
            });
        if (const std::optional<double> most = options_.failEstimatedOver)
            json_.attributeObject("estimate_gate", [&] {
                json_.attribute("fail_estimated_over", *most);
                json_.attribute("percent", estimatedPercent(report_));
                json_.attribute("passed", passesEstimateGate(report_, *most));
            });
        if (match_.traits().usesLocations)
            json_.attributeObject("salvage", [&] {
                json_.attribute("saved", match_.salvage.saved);
                json_.attribute("would_save", match_.salvage.wouldSave);
                json_.attribute("would_lose", match_.salvage.wouldLose);
            });
        if (!isSampleKind(match_.kind))
            return;
        tally("wrong_checksums", figures.wrongChecksums);
        tally("call_sites", figures.callSites);
        tally("mismatched_call_sites", figures.lostCallSites);
        list("unread_samples", match_.unreadSamples);
    }

    void write(const Weights& weights) {
        json_.attributeObject("weight", [&] {
            json_.attribute("total", weights.total());
            for (const State state : weightedStates)
                json_.attribute(stateName(state), weights[state]);
        });
    }

    void write(const RepairedWeight& weight) {
        json_.attribute("repair",
                        llvm::json::Object{{"measured", weight.measured}, {"estimated", weight.estimated}});
    }

    void write(const Position& position) {
        text("file", position.file.text());
        json_.attribute("line", position.line);
        json_.attribute("line_offset", position.lineOffset);
        json_.attribute("column", position.column);
    }

    void write(const Diagnosis& diagnosis) {
        json_.attribute("id", diagnosis.id);
        text("message", diagnosis.message);
        text("remedy", diagnosis.remedy);
        json_.attribute("weight", diagnosis.weight);
        json_.attribute("function_count", diagnosis.functions.size());
    }

    void write(const FailedUnit& unit) {
        text("unit", unit.name);
        text("error", unit.error);
    }

    void write(const UnusedDecision& decision) {
        text("record", decision.key.record);
        text("reason", decision.reason);
    }

    void write(const WrongHint& hint) {
        text("function", symbolOf(match_[hint.function].name));
        write(hint.position);
        json_.attribute("executions", hint.executions);
        json_.attribute("wrong", hint.wrong);
        flag("estimated", hint.isEstimated);
    }

    void write(const UnreadSamples& samples) {
        text("cause", samples.cause.text());
        json_.attribute("state", stateName(samples.state));
        json_.attribute("weight", samples.count);
    }

    void write(FunctionId id) {
        const FunctionMatch& function = match_[id];
        text("name", symbolOf(function.name));
        text("key", function.name.text());
        text("demangled", demangle(function.name.text()));
        hash("guid", function.guid);
        text("unit", function.code ? function.code.unit->name.text() : "");
        text("file", function.position.file.text());
        json_.attribute("line", function.position.line);
        json_.attribute("state", stateName(function.state));
        flag("salvaged", function.salvaged);
        text("cause", function.cause.text());
        write(function.weights);
        write(function.repair);
        json_.attribute("entry_count", function.entryCount);
        list("sites", function.sites);
    }

    void write(const SiteMatch& site) {
        json_.attribute("kind", roleName(site.role));
        json_.attribute("state", stateName(site.state));
        flag("salvaged", site.salvaged);
        flag("salvageable", site.salvageable);
        flag("inlined", site.inlined);
        flag("synthetic", site.synthetic);
        text("cause", site.cause.text());
        write(site.position);
        json_.attribute("discriminator", site.position.discriminator);
        json_.attribute("count", site.count);
        json_.attribute("weight", site.weight);
        if (site.role == SiteRole::Allocation)
            json_.attribute("hint", hintName(site.hint));
        list("targets", site.targets);
    }

    void write(const Target& target) {
        text("name", symbolOf(target.name));
        hash("value", target.value);
        json_.attribute("count", target.count);
    }

    void write(AllocationId id) {
        const AllocationMatch& context = match_[id];
        hash("id", context.id);
        json_.attribute("state", stateName(context.state));
        text("cause", context.cause.text());
        json_.attribute("class", hintName(context.hint));
        json_.attribute("bytes", context.info[MemField::TotalSize]);
        json_.attribute("count", context.info[MemField::AllocCount]);
        json_.attribute("total_lifetime", context.info[MemField::TotalLifetime]);
        json_.attribute("total_lifetime_access_density", context.info[MemField::TotalLifetimeAccessDensity]);
        json_.attribute("failing_frame", context.failingFrame);
        list("frames", context.frames);
    }

    void write(const FrameMatch& frame) {
        text("name", frame.name.text());
        hash("guid", frame.guid);
        write(frame.position);
        flag("inlined", frame.isInlined);
        json_.attribute("state", stateName(frame.state));
    }

    llvm::json::OStream& json_;
    const Report& report_;
    const Match& match_;
    const ReportOptions& options_;
};

} // namespace

void writeJson(llvm::ArrayRef<Report> reports, const ReportOptions& options, llvm::raw_ostream& out) {
    llvm::json::OStream json(out, 1);
    json.object([&] {
        JsonWriter(json, reports.front(), options).writeFields();
        if (reports.size() > 1)
            json.attributeArray("other_profiles", [&] {
                for (const Report& report : reports.drop_front())
                    json.object([&] { JsonWriter(json, report, options).writeFields(); });
            });
    });
    out << '\n';
}

} // namespace pgolens
