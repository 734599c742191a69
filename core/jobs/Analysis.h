#pragma once

#include "core/diagnose/Diagnosis.h"
#include "core/jobs/GitBaseline.h"
#include "core/load/ProfileLayers.h"
#include "core/load/StagedCode.h"
#include "core/project/Inputs.h"
#include "core/repair/Recovery.h"

namespace pgolens {

/// All that pgolens knows about one layer of one profile. Copies are cheap, and share their content.
struct Analysis {
    /// Null without one.
    std::shared_ptr<const Program> baseline;
    /// Null where nothing could be matched: without code, or for a kind that can only be browsed.
    std::shared_ptr<const Recoverer> recoverer;
    std::shared_ptr<const Recovery> recovery;
    /// Other flags under which the profile fits the code better, if a trial found any.
    std::optional<PipelineFit> pipeline;
    /// These are not looked for under `MatchOptions::isBrief`, and nor are other flags.
    std::vector<Diagnosis> diagnoses;
    /// One sentence on the profile's health, and on what to do about it.
    std::string health;
    /// Why the given baseline does not serve for this layer; empty if it does, or if there is none.
    std::string whyNoBaseline;
    /// Where a baseline from git is not the trained code, and why that may be. It is among `diagnoses` too.
    std::optional<Diagnosis> baselineMisfit;

    const Match& match() const { return *recovery->match; }
};

enum class Layers : std::uint8_t {
    All,
    /// Without a CS layer that follows its first layer: repair holds it against the code that the repaired
    /// one gives.
    ForRepair,
};

/// Loads and matches everything: one analysis for each layer of each profile, or for the chosen kind alone.
Expected<std::vector<Analysis>> analyze(const Inputs& inputs, const Decisions& decisions, Job& job,
                                        Layers wanted = Layers::All);
/// The same, where the profiles of `inputs` are loaded.
Expected<std::vector<Analysis>> analyze(llvm::ArrayRef<ProfileLayer> layers, const Inputs& inputs,
                                        const Decisions& decisions, Job& job, Layers wanted = Layers::All);

/// The analysis of a profile that is already loaded. `program` and `baseline` may be null.
Expected<Analysis> analyze(std::shared_ptr<const Profile> profile, ProfileKind kind,
                           std::shared_ptr<const Program> program, std::shared_ptr<const Program> baseline,
                           const MatchOptions& matchOptions, const Decisions& decisions,
                           const RecoveryOptions& recoveryOptions, Job& job);

/// The same inputs under other decisions.
Analysis withDecisions(const Analysis& analysis, const Decisions& decisions, const RecoveryOptions& options);

/// The same profile and code under other decisions and thresholds. It matches again only if that is needed.
Expected<Analysis> reanalyze(const Analysis& analysis, const Inputs& inputs, const Decisions& decisions,
                             Job& job);

/// Analyses one profile after another against the same code, which is loaded once for each stage.
class Analyzer {
public:
    /// Takes the code, the baseline and the options of `inputs`. `layers` are those that will be analysed.
    static Expected<Analyzer> create(const Inputs& inputs, llvm::ArrayRef<ProfileLayer> layers);

    void setBaselines(const std::vector<std::string>& paths);
    /// From now on, the code is that of `revision` rather than today's.
    void setRevision(std::shared_ptr<const CommitCode> revision) { code_.setRevision(std::move(revision)); }
    /// The baseline as it was given; its program is null without one.
    Expected<LayerCode> baselineFor(const ProfileLayer& layer, Job& job) {
        return trained_.forLayer(*layer.profile, layer.kind, job);
    }
    Expected<Analysis> analyze(const ProfileLayer& layer, const Decisions& decisions, Job& job);
    /// For a profile whose earlier layer has been repaired. The baseline is as that of `asTrained` made it.
    Expected<Analysis> analyze(const ProfileLayer& layer, const Profile& asTrained,
                               const Decisions& decisions, Job& job);
    const CodeOptions& codeOptions() const { return inputs_.codeOptions; }

private:
    /// A baseline, made ready for one layer of one profile.
    struct Fitted {
        std::shared_ptr<const Program> given;
        std::shared_ptr<const Profile> profile;
        ProfileKind kind = ProfileKind::Instr;
        GitBaseline baseline;
    };

    explicit Analyzer(Inputs inputs);
    Error fitBaseline(const ProfileLayer& layer, std::shared_ptr<const Program> given, const Program* today,
                      Job& job);

    Inputs inputs_;
    StagedCode code_;
    StagedCode trained_;
    /// The last one, which a history uses for each commit.
    Fitted fitted_;
};

} // namespace pgolens
