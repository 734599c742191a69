#include "app/cli/FormatOptions.h"
#include "app/cli/SharedOptions.h"
#include "core/jobs/HistoryJob.h"
#include "core/report/LossWriters.h"
#include "core/support/Files.h"

namespace pgolens {
namespace {

class HistoryCommand final : public Command {
public:
    void declareOptions(CLI::App& command) override {
        arguments_.declare(command);
        for (const char* option : {"CODE", "--profile", "--baseline"})
            command.get_option(option)->required();
        command.add_option("--to", request_.to, "The last commit")->type_name("REV")->capture_default_str();
        declareFormatOptions(command, options_);
    }

    Expected<ExitStatus> run(Job& job) override {
        if (arguments_.inputs.profiles.size() != 1)
            return problem("history takes one profile");
        Expected<Decisions> decisions = arguments_.readDecisions();
        if (!decisions)
            return decisions.takeError();
        Expected<History> history = traceHistory(arguments_.inputs, *decisions, request_, job);
        if (!history)
            return history.takeError();
        options_.top = rowLimit(options_);
        if (Error error = writeFile("-", [&](llvm::raw_ostream& out) {
                writeHistory(*history, options_, out);
                return Error::success();
            }))
            return error;
        return ExitStatus::Done;
    }

private:
    MatchingArguments arguments_;
    HistoryRequest request_;
    ReportOptions options_;
};

const Commands::Add<HistoryCommand> registration("history", "Show what each commit since training has cost");

} // namespace
} // namespace pgolens
