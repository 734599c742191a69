#include "app/cli/SharedOptions.h"
#include "core/jobs/Annotation.h"
#include "core/support/Format.h"

#include <llvm/ADT/StringExtras.h>

namespace pgolens {
namespace {

void reportFolding(llvm::ArrayRef<FoldGroup> groups) {
    std::uint64_t functions = 0;
    std::uint64_t saved = 0;
    for (const FoldGroup& group : groups) {
        functions += group.members.size();
        saved += group.saved;
        if (!group.warning.empty())
            printMessage("warning: " + group.unit + ": " + group.warning);
    }
    if (groups.empty())
        printMessage("found no identical functions to fold");
    else
        printMessage("folded " + formatAmount(functions, "identical function") + " into " +
                     formatCount(groups.size()) + ", which saves " + formatAmount(saved, "IR instruction"));
}

void reportWritten(const Export& done, const std::string& output) {
    std::vector<std::string> parts;
    if (done.countedFunctions != 0)
        parts.push_back("counts for " + formatAmount(done.countedFunctions, "function"));
    if (done.hintedAllocations != 0)
        parts.push_back("hints for " + formatAmount(done.hintedAllocations, "allocation"));
    printMessage("wrote " +
                 (done.files.size() > 1 ? formatAmount(done.files.size(), "unit") + " to " + output
                                        : done.files.front()) +
                 (parts.empty() ? "" : ", with " + llvm::join(parts, " and ")));
}

class AnnotateCommand : public Command {
public:
    void declareOptions(CLI::App& command) override {
        arguments_.declare(command);
        command.get_option("CODE")->required()->description(
            "compile_commands.json, Cargo.toml, IR files, or their folders");
        command.get_option("--profile")
            ->description("An instrumentation or a sample profile, and a MemProf profile");
        command
            .add_option("-o,--output", output_, "A .ll or .bc file, - for the standard output, or a folder")
            ->type_name("OUT")
            ->required();
        command.add_flag("--text", options_.text, "Write .ll files into the folder, also for bitcode");
        CLI::Option* repair = command.add_flag("--repair", options_.repair, "Repair the profiles first");
        command
            .add_option("--min-confidence", arguments_.inputs.recoveryOptions.minConfidence,
                        "Leave out repairs that are less certain, from 0 to 1")
            ->type_name("X")
            ->check(CLI::Range(0.0, 1.0).description(""))
            ->capture_default_str()
            ->needs(repair);
        command.add_flag("--promote", options_.promote,
                         "Promote indirect calls, and specialise memory operations by size");
        command.add_flag("--merge-functions", options_.mergeFunctions,
                         "Fold identical functions, and add up their profiles");
        command.add_flag("--persist-staleness", options_.persistStaleness,
                         "Add a sample profile's staleness figures as llvm.stats");
    }

    Expected<ExitStatus> run(Job& job) override {
        options_.otherInputs = {arguments_.decisionsFile};
        Expected<Decisions> decisions = arguments_.readDecisions();
        if (!decisions)
            return decisions.takeError();
        Expected<Export> result = exportAnnotated(arguments_.inputs, *decisions, options_, output_, job);
        if (!result)
            return result.takeError();

        for (const std::string& warning : result->warnings)
            printMessage("warning: " + warning);
        if (!arguments_.inputs.baselines.empty() && !options_.repair)
            printMessage("warning: --baseline has no effect without --repair");
        if (options_.mergeFunctions && !result->files.empty())
            reportFolding(result->foldedGroups);
        if (!result->files.empty() && output_ != "-")
            reportWritten(*result, output_);
        return reportFailedUnits(result->failedUnits);
    }

private:
    MatchingArguments arguments_;
    AnnotateOptions options_;
    std::string output_;
};

const Commands::Add<AnnotateCommand> registration("annotate",
                                                  "Write IR with the profiles' counts and hints in it");

} // namespace
} // namespace pgolens
