#include "app/cli/SharedOptions.h"
#include "core/diagnose/RemapFile.h"
#include "core/jobs/Analysis.h"
#include "core/jobs/CompilerLimits.h"
#include "core/load/CodeLoader.h"
#include "core/load/ProfileFiles.h"
#include "core/support/Files.h"
#include "core/support/Format.h"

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
    out << "Of the " << describeKind(analysis.match().kind) << ", " << share(weights[State::Matched])
        << " fitted already, " << share(repaired) << " is repaired (" << formatAmount(functions, "function")
        << "), and " << share(weights.lost() - repaired) << " stays lost.\n";
    if (analysis.match().traits().countsBlocks &&
        llvm::is_contained(llvm::map_range(analysis.diagnoses, std::mem_fn(&Diagnosis::id)),
                           "corrupt-counter"))
        out << "Its corrupt counters are dropped.\n";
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
        command.add_option("-o,--output", output_, "The repaired profile")->type_name("OUT")->required();
        command.add_flag("--text", asText_,
                         "Write LLVM's text format, which older releases of LLVM can read");
        command
            .add_option("--min-confidence", arguments_.inputs.recoveryOptions.minConfidence,
                        "Leave proposals of a lower confidence out, unless a decision accepts them")
            ->type_name("X")
            ->check(CLI::Range(0.0, 1.0).description(""))
            ->capture_default_str();
        command
            .add_option("--write-remap", remapFile_,
                        "Also write the renames as a file for clang's -fprofile-remapping-file")
            ->type_name("FILE");
        command
            .add_option("--snapshot-out", snapshot_,
                        "Also save today's code, the repaired profile's baseline")
            ->type_name("FILE");
    }

    Expected<ExitStatus> run(Job& job) override {
        if (Error error = checkArguments())
            return error;
        Expected<Decisions> decisions = arguments_.readDecisions();
        if (!decisions)
            return decisions.takeError();
        Expected<std::vector<Analysis>> analyses = analyze(arguments_.inputs, *decisions, job);
        if (!analyses)
            return analyses.takeError();
        // The functions of a failed unit would look deleted, and their records could be given to others.
        const std::shared_ptr<const Program> program = analyses->front().match().program;
        if (reportFailedUnits(program->failedUnits()) != ExitStatus::Done)
            return problem("nothing was written, since not all of the code could be read");
        const ProfileFormat format = asText_ ? ProfileFormat::Text : ProfileFormat::Binary;
        for (const Analysis& analysis : *analyses)
            if (Error error = checkCompilerTakesRepair(analysis.match(), format))
                return error;
        Expected<Profile> repaired = repairLayers(*analyses, *decisions, arguments_.inputs.recoveryOptions);
        if (!repaired)
            return repaired.takeError();
        if (Error error = saveProfile(*repaired, output_, format, job))
            return error;
        if (Error error = writeSnapshot(*analyses, *repaired))
            return error;
        if (!remapFile_.empty())
            if (Error error = writeFile(remapFile_, remappingFor(*analyses->front().recovery)))
                return error;
        for (const Analysis& analysis : *analyses)
            if (analysis.recoverer)
                printOutcome(analysis, llvm::is_contained({output_, remapFile_, snapshot_}, "-")
                                           ? llvm::errs()
                                           : llvm::outs());
        // The process is about to end, and freeing a large program takes seconds.
        llvm::BuryPointer(std::make_unique<std::vector<Analysis>>(std::move(*analyses)));
        return ExitStatus::Done;
    }

private:
    Error checkArguments() const {
        if (arguments_.inputs.profiles.size() != 1)
            return problem("repair takes one profile; 'pgolens merge --code' repairs and joins several");
        std::set<std::string> outputs;
        for (const std::string& output : {output_, remapFile_, snapshot_}) {
            if (output.empty())
                continue;
            if (!outputs.insert(absolutePath(output)).second)
                return fileProblem(output, "two outputs cannot share one file");
            if (Error error = arguments_.checkOutput(output))
                return error;
            // One output should not be replaced when another is bound to fail.
            if (Error error = checkWritable(output))
                return error;
        }
        return Error::success();
    }

    Error writeSnapshot(llvm::ArrayRef<Analysis> analyses, const Profile& repaired) const {
        if (snapshot_.empty())
            return Error::success();
        std::vector<std::string> digests;
        for (const Analysis& analysis : analyses)
            digests.push_back(digestOf(repaired, analysis.match().kind));
        // The layers of one file are all loaded at one stage.
        return saveSnapshot({analyses.front().match().program}, digests, snapshot_);
    }

    MatchingArguments arguments_;
    std::string output_;
    std::string remapFile_;
    std::string snapshot_;
    bool asText_ = false;
};

const Commands::Add<RepairCommand> registration("repair", "Write a profile that fits today's code");

} // namespace
} // namespace pgolens
