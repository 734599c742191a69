#include "core/jobs/SnapshotJob.h"

#include "core/correspond/BaselineCheck.h"
#include "core/jobs/RepairJob.h"
#include "core/load/ProfileFiles.h"
#include "core/load/StagedCode.h"
#include "core/toolchain/ThinLink.h"

#include <llvm/ADT/STLExtras.h>

namespace pgolens {
namespace {

bool anyCommandHas(const CodeList& code, std::initializer_list<llvm::StringRef> flags) {
    return llvm::any_of(code.units, [&](const UnitSource& unit) {
        return llvm::any_of(unit.command, [&](llvm::StringRef word) {
            return llvm::is_contained(flags, word.split('=').first);
        });
    });
}

/// Whether a profile that is yet to come may be a front-end one. That stage costs a compilation of its own.
bool expectsFrontEnd(const CodeList& code, std::optional<ProfileKind> kind) {
    if (llvm::any_of(code.units, [](const UnitSource& unit) { return unit.driver != Driver::Clang; }))
        return false;
    if (kind && (!traitsOf(*kind).countsBlocks || traitsOf(*kind).earlierLayer))
        return false;
    return anyCommandHas(code, {"-fprofile-instr-generate", "-fprofile-instr-use"}) ||
           (kind && !anyCommandHas(code, {"-fprofile-generate", "-fprofile-use"}));
}

} // namespace

Expected<std::set<Stage>> plainStages(const CodeList& code, const SnapshotRequest& request) {
    Expected<std::vector<std::set<Stage>>> saved = stagesOfSnapshots(code);
    if (!saved)
        return saved.takeError();
    const std::optional<ProfileKind> kind = request.profileOptions.kind;
    const auto allHave = [&](Stage stage) {
        return llvm::all_of(*saved,
                            [stage](const std::set<Stage>& stages) { return stages.contains(stage); });
    };
    std::set<Stage> stages;
    if (saved->empty() &&
        llvm::all_of(code.units, [](const UnitSource& unit) { return isLinkTemporary(unit.path); }))
        return stages;
    if (kind) {
        stages = {traitsOf(traitsOf(*kind).earlierLayer.value_or(*kind)).stage};
    } else if (saved->empty()) {
        stages = {usualStages.begin(), usualStages.end()};
    } else {
        // A stage that some snapshot has is wanted, so that one without it is named rather than passed over.
        for (const std::set<Stage>& own : *saved)
            stages.insert(own.begin(), own.end());
        if (!code.units.empty() || !allHave(Stage::CsInstr))
            stages.erase(Stage::CsInstr);
        if (!allHave(Stage::FrontEnd))
            stages.erase(Stage::FrontEnd);
    }
    if (request.profiles.empty() && allHave(Stage::FrontEnd) && expectsFrontEnd(code, kind))
        stages.insert(Stage::FrontEnd);
    return stages;
}

namespace {

class Planner {
public:
    Planner(CodeList code, std::set<Stage> stages, const SnapshotRequest& request,
            const TemporaryFolder& folder, Job& job)
        : given_(code), code_(std::move(code)), stages_(std::move(stages)), request_(request),
          folder_(folder), job_(job) {}

    Error addProfile(const std::string& path) {
        std::shared_ptr<const Profile> profile;
        if (Error error =
                loadProfile(path, {.binary = request_.profileOptions.binary}, job_).moveInto(profile))
            return error;
        bool isChecked = false;
        for (const ProfileKind kind : profile->kinds())
            if (Error error = addLayer(profile, kind, isChecked))
                return error;
        if (!isChecked)
            return problem(warnings_.back(), "wrong-kind");
        return Error::success();
    }

    Expected<std::vector<std::string>> save() {
        const std::optional<ProfileKind> kind = request_.profileOptions.kind;
        if ((stages_.empty() || (kind && traitsOf(*kind).earlierLayer)) && request_.profiles.empty())
            return problem(
                "the code that the CS layer meets depends on the first layer; give the profile with -p");
        Expected<std::vector<FailedUnit>> failed =
            snapshotCode(code_, stages_, digests_, request_.output, request_.codeOptions, job_);
        if (Error error = failed ? checkAllUnitsRead(*failed) : failed.takeError())
            return error;
        return std::move(warnings_);
    }

private:
    /// A digest is trusted later on, so the layer has to fit now.
    Error addLayer(const std::shared_ptr<const Profile>& profile, ProfileKind kind, bool& isChecked) {
        const Stage stage = stageFor(*profile, kind);
        const std::optional<ProfileKind> only = request_.profileOptions.kind;
        if (only && traitsOf(*only).stage != stage &&
            !(traitsOf(*only).countsBlocks && traitsOf(kind).countsBlocks) && !stages_.contains(stage))
            return fileProblem(profile->path,
                               "--kind leaves out the facts that this " + describeKind(kind) + " needs");
        Expected<LayerCode> loaded = loadForLayer(given_, *profile, kind, request_.codeOptions, job_);
        if (!loaded)
            return loaded.takeError();
        if (!loaded->program) {
            warnings_.push_back(profile->path + ": the snapshot cannot serve for its " +
                                describeKind(kind).str() + ": " + loaded->whyUnchecked);
            return Error::success();
        }
        isChecked = true;
        // Without the digests that joined snapshots may bring, so that the fit itself is checked.
        const auto program = std::make_shared<const Program>(stage, loaded->program->units());
        if (loaded->program->failedUnits().empty() && whyNotMatchable(*profile, kind).empty())
            if (Error error =
                    checkBaseline(matchProfile(profile, kind, program, {}, job_), program, job_).takeError())
                return error;
        digests_.push_back(digestOf(*profile, kind));
        const bool isNew = stages_.insert(stage).second;
        if (!traitsOf(kind).earlierLayer)
            return Error::success();
        if (!isNew && !code_.units.empty())
            return fileProblem(profile->path, "a snapshot can hold the code for only one CS layer");
        return applyEarlierLayer(*profile, kind, folder_, code_.units, job_);
    }

    const CodeList given_;
    CodeList code_;
    std::set<Stage> stages_;
    const SnapshotRequest& request_;
    const TemporaryFolder& folder_;
    Job& job_;
    std::vector<std::string> digests_;
    std::vector<std::string> warnings_;
};

} // namespace

Expected<std::vector<std::string>> takeSnapshot(CodeList code, const SnapshotRequest& request, Job& job) {
    Expected<std::set<Stage>> stages = plainStages(code, request);
    if (!stages)
        return stages.takeError();
    Expected<TemporaryFolder> folder = TemporaryFolder::create();
    if (!folder)
        return folder.takeError();
    Planner planner(std::move(code), std::move(*stages), request, *folder, job);
    for (const std::string& path : request.profiles)
        if (Error error = planner.addProfile(path))
            return error;
    return planner.save();
}

} // namespace pgolens
