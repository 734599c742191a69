#include "app/cli/FormatOptions.h"
#include "app/cli/SharedOptions.h"
#include "app/cli/diff/DiffReport.h"
#include "core/jobs/CompareJob.h"
#include "core/load/ProfileFiles.h"
#include "core/load/StagedCode.h"

namespace pgolens {
namespace {

class DiffCommand : public Command {
public:
    void declareOptions(CLI::App& command) override {
        command.add_option("BEFORE", paths_[0], "A profile")->type_name("")->required();
        command.add_option("AFTER", paths_[1], "A profile of the same kind")->type_name("")->required();
        declareFormatOptions(command, options_);
        command.add_option("--code", inputs_.code, "The code of both, for source lines and exact branches")
            ->type_name("CODE")
            ->allow_extra_args(false)
            ->group("Code");
        command.add_flag("--repair", repairs_, "Repair BEFORE for the code, and then compare")
            ->needs("--code")
            ->group("Matching");
        addRepeatable(command, "--baseline", inputs_.baselines, "CODE",
                      "The code that BEFORE was trained on, or git:REV; implies --repair")
            ->needs("--code")
            ->group("Matching");
        declareDecisions(command, decisionsFile_)
            ->description("Apply the triage decisions of a .pgolens file; implies --repair")
            ->needs("--code")
            ->group("Matching");
        declareCodeOptions(command, inputs_.codeOptions);
        declareProfileOptions(command, inputs_.profileOptions);
        declareMatchOptions(command, inputs_.matchOptions);
        command.remove_option(command.get_option("--misexpect-tolerance"));
    }

    Expected<ExitStatus> run(Job& job) override {
        for (const auto [path, profile] : llvm::zip(paths_, profiles_))
            if (Error error = loadProfile(path, inputs_.profileOptions, job).moveInto(profile))
                return error;
        const std::array<ProfileKind, 2> kinds = chooseLayers();
        const bool repairs = repairs_ || !inputs_.baselines.empty() || !decisionsFile_.empty();
        Expected<ProfileDiff> diff = repairs ? compareAfterRepair(kinds, job) : compareAsGiven(kinds, job);
        if (!diff)
            return diff.takeError();
        if (Error error = writeFile("-", [&](llvm::raw_ostream& out) {
                writeDiff(*diff, options_.format, rowLimit(options_).value_or(SIZE_MAX), out);
                return Error::success();
            }))
            return error;
        const std::shared_ptr<const Program>& code = diff->after->program;
        return code ? reportFailedUnits(code->failedUnits()) : ExitStatus::Done;
    }

private:
    Expected<ProfileDiff> compareAsGiven(const std::array<ProfileKind, 2>& kinds, Job& job) {
        if (const std::string& remapFile = inputs_.profileOptions.remapFile; !remapFile.empty())
            if (Error error = Remapping::read(remapFile).moveInto(inputs_.matchOptions.remapping))
                return error;
        Expected<LayerCode> loaded =
            StagedCode(inputs_.code, inputs_.codeOptions).forLayer(*profiles_[1], kinds[1], job);
        if (!loaded)
            return loaded.takeError();
        inputs_.matchOptions.whyUnchecked = loaded->whyUnchecked;
        const auto match = [&](std::size_t side) {
            return std::make_shared<Match>(
                matchProfile(profiles_[side], kinds[side], loaded->program, inputs_.matchOptions, job));
        };
        return compareProfiles(match(0), match(1));
    }

    Expected<ProfileDiff> compareAfterRepair(const std::array<ProfileKind, 2>& kinds, Job& job) const {
        Expected<Decisions> decisions = readDecisions(decisionsFile_);
        if (!decisions)
            return decisions.takeError();
        std::vector<ProfileLayer> layers = {{profiles_[0], kinds[0], paths_[0]}};
        if (const std::optional<ProfileKind> earlier = traitsOf(kinds[0]).earlierLayer)
            layers.insert(layers.begin(), {profiles_[0], *earlier, paths_[0]});
        Expected<Analyzer> analyzer = Analyzer::create(inputs_, layers);
        if (!analyzer)
            return analyzer.takeError();
        std::vector<std::shared_ptr<const Analysis>> analyses;
        for (const ProfileLayer& layer : layers) {
            Expected<Analysis> analysis = analyzer->analyze(layer, *decisions, job);
            if (!analysis)
                return analysis.takeError();
            if (const std::optional<Diagnosis>& misfit = analysis->baselineMisfit)
                printMessage(misfit->message + ' ' + misfit->remedy);
            analyses.push_back(std::make_shared<const Analysis>(std::move(*analysis)));
        }
        return compareRepaired(*analyses.back(), analyses, profiles_[1], kinds[1], inputs_, *decisions, job);
    }

    /// The chosen layer, else the first that both have, else the main one of each.
    std::array<ProfileKind, 2> chooseLayers() const {
        const std::vector<ProfileKind> before = profiles_[0]->kinds();
        const std::vector<ProfileKind> after = profiles_[1]->kinds();
        if (const std::optional<ProfileKind> kind = inputs_.profileOptions.kind)
            return {*kind, *kind};
        const auto common = std::ranges::find_first_of(before, after);
        return common != before.end() ? std::array{*common, *common}
                                      : std::array{before.front(), after.front()};
    }

    std::array<std::string, 2> paths_;
    std::array<std::shared_ptr<const Profile>, 2> profiles_;
    Inputs inputs_;
    bool repairs_ = false;
    std::string decisionsFile_;
    ReportOptions options_;
};

const Commands::Add<DiffCommand> registration("diff", "Show how two profiles differ");

} // namespace
} // namespace pgolens
