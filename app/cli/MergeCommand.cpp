#include "app/cli/SharedOptions.h"
#include "core/jobs/MergeJob.h"

#include <llvm/Support/FileSystem.h>

namespace pgolens {
namespace {

namespace fs = llvm::sys::fs;

/// "[WEIGHT,]PROFILE". A file whose own name has a comma is taken as it is.
Expected<MergeInput> parseInput(const std::string& argument) {
    const auto [weight, path] = llvm::StringRef(argument).split(',');
    if (path.empty() || fs::exists(argument))
        return MergeInput{argument};
    MergeInput input{path.str()};
    if (!weight.getAsInteger(10, input.weight))
        return input;
    if (fs::exists(path))
        return problem("the weight in '" + argument + "' is not a whole number from 1 to 2^64 - 1");
    return MergeInput{argument};
}

/// Gives the CODE of "PROFILE=CODE" to its input. Either path may hold a "=" too.
Error assignBaseline(llvm::StringRef argument, std::vector<MergeInput>& inputs) {
    for (std::size_t sign = argument.find('='); sign != llvm::StringRef::npos && sign + 1 < argument.size();
         sign = argument.find('=', sign + 1)) {
        const llvm::StringRef profile = argument.take_front(sign);
        bool isAssigned = false;
        for (MergeInput& input : inputs)
            if (input.path == profile || fs::equivalent(input.path, profile)) {
                input.baselines.push_back(argument.drop_front(sign + 1).str());
                isAssigned = true;
            }
        if (isAssigned)
            return Error::success();
    }
    return problem("--baseline " + argument + " must be PROFILE=CODE, where PROFILE is one of the inputs");
}

class MergeCommand : public Command {
public:
    void declareOptions(CLI::App& command) override {
        command
            .add_option("PROFILE", profiles_,
                        "Profiles or folders of them, each with an optional weight, as in 3,a.profraw")
            ->type_name("");
        command.add_option("-o,--output", request_.output, "The merged profile")
            ->type_name("OUT")
            ->required();
        command.add_flag_callback(
            "--text", [this] { request_.format = ProfileFormat::Text; }, "Write LLVM's text format");
        command.add_flag("--skip-bad", request_.skipBad,
                         "Leave out the files that cannot be read, and corrupt records");
        command.add_flag("--sparse", request_.isSparse,
                         "Leave out the instrumented functions that never ran");
        declareIndexVersion(command, request_.indexVersion);
        const std::string group = "Profiles of other revisions";
        command
            .add_option("--code", request_.code, "Today's code, onto which each profile is repaired first")
            ->type_name("CODE")
            ->allow_extra_args(false)
            ->group(group);
        command.add_option("--baseline", baselines_, "The code that a profile was trained on")
            ->type_name("PROFILE=CODE")
            ->group(group);
        command
            .add_option("--min-confidence", request_.recoveryOptions.minConfidence,
                        "Apply no repair below this, from 0 to 1")
            ->type_name("X")
            ->check(CLI::Range(0.0, 1.0).description(""))
            ->capture_default_str()
            ->group(group);
        declareDecisions(command, decisionsFile_)->needs("--code")->group(group);
        declareCodeOptions(command, request_.codeOptions);
        declareProfileOptions(command, request_.profileOptions);
    }

    Expected<ExitStatus> run(Job& job) override {
        if (Error error = collectInputs())
            return error;
        if (Error error = readDecisions(decisionsFile_).moveInto(request_.decisions))
            return error;
        request_.otherInputs = {decisionsFile_};
        Expected<MergeOutcome> outcome = mergeProfileFiles(request_, job);
        if (!outcome)
            return outcome.takeError();
        for (const std::string& reason : outcome->skipped)
            printMessage("left out " + reason);
        for (const std::string& note : outcome->notes)
            printMessage(note);
        printMessage(outcome->summary);
        return ExitStatus::Done;
    }

private:
    Error collectInputs() {
        // --baseline takes all arguments that follow it, so the last of them may be profiles.
        const auto profiles =
            std::find_if(baselines_.begin() + (baselines_.empty() ? 0 : 1), baselines_.end(),
                         [](llvm::StringRef argument) { return !argument.contains('='); });
        profiles_.insert(profiles_.end(), profiles, baselines_.end());
        baselines_.erase(profiles, baselines_.end());

        for (const std::string& argument : profiles_)
            if (Error error = parseInput(argument).moveInto(request_.inputs.emplace_back()))
                return error;
        for (const std::string& argument : baselines_)
            if (Error error = assignBaseline(argument, request_.inputs))
                return error;
        return Error::success();
    }

    MergeRequest request_;
    std::vector<std::string> profiles_;
    std::vector<std::string> baselines_;
    std::string decisionsFile_;
};

const Commands::Add<MergeCommand> registration("merge",
                                               "Add up weighted profiles, also of different revisions");

} // namespace
} // namespace pgolens
