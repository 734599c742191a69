#include "app/cli/FormatOptions.h"
#include "app/cli/SharedOptions.h"
#include "core/jobs/ImpactJob.h"
#include "core/report/ImpactReport.h"
#include "core/support/Files.h"

namespace pgolens {
namespace {

class ImpactCommand final : public Command {
public:
    void declareOptions(CLI::App& command) override {
        arguments_.declare(command);
        command.get_option("CODE")->required()->description("compile_commands.json, or its folder");
        command.get_option("--profile")->required()->description("An instrumentation or sample profile");
        command
            .add_option("--against", request_.against,
                        "Compare with this profile, and not with the repaired one")
            ->type_name("PROFILE");
        command.add_flag("--all-units", request_.compilesAllUnits,
                         "Also compile the units whose counts are the same in both profiles");
        declareFormatOptions(command, options_);
    }

    Expected<ExitStatus> run(Job& job) override {
        const Inputs& inputs = arguments_.inputs;
        if (inputs.profiles.size() != 1)
            return problem("impact takes one profile; --against names a second");
        Expected<Decisions> decisions = arguments_.readDecisions();
        if (!decisions)
            return decisions.takeError();
        Expected<std::vector<Analysis>> layers = analyze(inputs, *decisions, job, Layers::ForRepair);
        if (!layers)
            return layers.takeError();
        const Analysis& layer = layers->front();
        if (const Program* code = layer.match().program.get(); code && code->units().empty())
            reportFailedUnits(code->failedUnits());
        Expected<Impact> impact = measureImpact(layer, inputs, *decisions, request_, job);
        if (!impact)
            return impact.takeError();
        options_.top = rowLimit(options_);
        if (Error error = writeFile("-", [&](llvm::raw_ostream& out) {
                writeImpact(*impact, options_, out);
                return Error::success();
            }))
            return error;
        // CSV has no place for them.
        if (options_.format == ReportFormat::Csv)
            for (const std::string& note : impact->notes)
                printMessage(note);
        return reportFailedUnits(impact->failedUnits);
    }

private:
    MatchingArguments arguments_;
    ImpactRequest request_;
    ReportOptions options_;
};

const Commands::Add<ImpactCommand> registration("impact",
                                                "Show what a profile's losses cost in optimisations");

} // namespace
} // namespace pgolens
