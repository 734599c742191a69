#include "app/cli/SharedOptions.h"
#include "core/jobs/RepairJob.h"
#include "core/report/Explanation.h"
#include "core/support/Format.h"
#include "core/support/Outputs.h"

#include <llvm/Support/BuryPointer.h>

namespace pgolens {
namespace {

/// What the repair of one layer came to.
void printOutcome(const Analysis& analysis, llvm::raw_ostream& out) {
    const Weights& weights = analysis.match().weights;
    const auto share = [&](std::uint64_t weight) { return formatPercent(shareOf(weight, weights.total())); };
    std::uint64_t repaired = 0;
    std::size_t functions = 0;
    for (const Proposal& proposal : analysis.recovery->proposals)
        if (const Weights& own = analysis.match()[proposal.function].weights; proposal.applied) {
            repaired = llvm::SaturatingAdd(repaired, own[State::Recovered], own[State::Suspect]);
            ++functions;
        }
    // What rests on a guess in part is not all repaired.
    const bool isAllRepaired = repaired == weights.total() && analysis.match().repair.estimated > 0;
    out << "Of the " << describeKind(analysis.match().kind) << ", " << share(weights[State::Matched])
        << " fitted already, " << (isAllRepaired ? "the rest" : share(repaired)) << " is repaired ("
        << formatAmount(functions, "function") << "), and " << share(weights.lost() - repaired)
        << " stays lost.";
    if (analysis.match().repair.estimated > 0)
        out << ' ' << describeEstimates(analysis.match());
    out << '\n';
    const auto dead = llvm::count_if(analysis.recovery->proposals, std::mem_fn(&Proposal::isDead));
    if (dead > 0)
        out << "Of functions that are gone, " << formatAmount(dead, "record is", "records are")
            << " dropped.\n";
    if (!analysis.baseline && weights.lost() > repaired)
        out << "With --baseline, the code that was trained, counts also follow edited functions block by "
               "block, and counts that fit but land on other code are found.\n";
    if (analysis.baseline && repaired == 0 && isSampleKind(analysis.match().kind) &&
        shareOf(weights[State::Stale], weights.total()) > 0.03)
        printMessage("the baseline explains none of the stale samples, so it may not be the revision that "
                     "was trained; without --baseline, repair aligns the profile's own calls");
    for (const UnusedDecision& unused : analysis.recovery->unusedDecisions)
        printMessage("the decision on " + printable(unused.key.record) +
                     " no longer applies: " + printable(unused.reason));
}

class RepairCommand final : public Command {
public:
    void declareOptions(CLI::App& command) override {
        arguments_.declare(command);
        command.get_option("CODE")->required();
        command.get_option("--profile")->required();
        command.add_option("-o,--output", request_.output, "The repaired profile")
            ->type_name("OUT")
            ->required();
        command.add_flag_callback(
            "--text", [this] { request_.format = ProfileFormat::Text; }, "Write LLVM's text format");
        declareIndexVersion(command, request_.indexVersion);
        command
            .add_option("--min-confidence", arguments_.inputs.recoveryOptions.minConfidence,
                        "Leave proposals of a lower confidence out, unless a decision accepts them")
            ->type_name("X")
            ->check(CLI::Range(0.0, 1.0).description(""))
            ->capture_default_str();
        command
            .add_option("--top-up", request_.topUp,
                        "Replace the estimates with what this short run of today's code counted")
            ->type_name("PROFILE");
        command
            .add_option("--explain", request_.explained,
                        "Print this function's pairs with their evidence, and its estimates with their rules")
            ->type_name("NAME");
        command
            .add_option("--write-remap", request_.remapFile,
                        "Also write the renames as a file for clang's -fprofile-remapping-file")
            ->type_name("FILE");
        command
            .add_option("--snapshot-out", request_.snapshot,
                        "Also save today's code, the repaired profile's baseline")
            ->type_name("FILE");
    }

    Expected<ExitStatus> run(Job& job) override {
        Expected<Decisions> decisions = arguments_.readDecisions();
        if (!decisions)
            return decisions.takeError();
        request_.otherInputs = {arguments_.decisionsFile};
        arguments_.inputs.matchOptions.isBrief = request_.explained.empty();
        arguments_.inputs.codeOptions.decodesOnDemand = true;
        Expected<RepairedProfile> repaired = repairProfileFile(arguments_.inputs, *decisions, request_, job);
        if (!repaired)
            return repaired.takeError();
        llvm::raw_ostream& out =
            llvm::any_of(std::array{request_.output, request_.remapFile, request_.snapshot}, isStandardOutput)
                ? llvm::errs()
                : llvm::outs();
        for (const Analysis& layer : repaired->layers)
            if (layer.recoverer)
                printOutcome(layer, out);
        for (const std::string& note : repaired->notes)
            out << note << '\n';
        for (const Analysis& layer : repaired->layers)
            if (layer.recoverer && !request_.explained.empty())
                for (const FunctionId function : functionsCalled(*layer.recovery, request_.explained))
                    writeExplanation(*layer.recoverer, *layer.recovery, function, *decisions,
                                     repaired->options, out);
        // The process is about to end, and freeing a large program takes seconds.
        llvm::BuryPointer(std::make_unique<RepairedProfile>(std::move(*repaired)));
        return ExitStatus::Done;
    }

private:
    MatchingArguments arguments_;
    RepairRequest request_;
};

const Commands::Add<RepairCommand> registration("repair", "Write a profile that fits today's code");

} // namespace
} // namespace pgolens
