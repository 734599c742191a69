#include "core/load/StagedCode.h"

#include "core/load/ProfileFiles.h"
#include "core/load/revision/Revision.h"
#include "core/load/revision/UnitReuse.h"
#include "core/profile/Compatibility.h"
#include "core/profile/IndexVersion.h"
#include "core/toolchain/ThinLink.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace pgolens {
namespace {

constexpr llvm::StringLiteral earlierLayerFile = "earlier.profdata";

LayerCode unchecked(const llvm::Twine& reason) {
    return {nullptr, reason.str()};
}

std::string earlierDigest(const Profile& profile, ProfileKind kind) {
    const std::optional<ProfileKind> earlier = traitsOf(kind).earlierLayer;
    return earlier ? digestOf(profile, *earlier) : "";
}

/// Only clang's front end knows its counters, so bare IR has them only if it was made with them.
LayerCode checkFrontEnd(std::shared_ptr<const Program> program) {
    const auto isExported = [](const FunctionHead& function) {
        return function.linkage == Linkage::External;
    };
    for (const std::shared_ptr<const Unit>& unit : program->units())
        if ((!unit->build.isKnown || !unit->build.crate.name.empty()) &&
            llvm::any_of(unit->functions.summaries(), isExported) &&
            llvm::none_of(unit->functions.summaries(), std::mem_fn(&FunctionHead::takesProfile)))
            return unchecked("a front-end profile counts regions of the syntax tree, which the IR of " +
                             unit->name.text() + " does not show; give the compile database");
    return {std::move(program)};
}

/// With LTO, a compile command gives an empty unit: its code meets the CS layer only in the link.
/// The first layer is known by its `digest`, or to the compiler plugin by its `summary`.
LayerCode checkAfterInlining(const Program& program, llvm::StringRef digest, llvm::StringRef summary) {
    std::vector<std::shared_ptr<const Unit>> units;
    std::string lto;
    bool hasLink = false;
    bool hasFullLink = false;
    for (const std::shared_ptr<const Unit>& unit : program.units()) {
        if (unit->source.appliedDigest != digest && !fitsFirstLayer(unit->source.appliedDigest, summary))
            return unchecked(
                "the snapshot holds the code that another first layer gave; give the compile database");
        hasLink = hasLink || !unit->isFromCommand;
        hasFullLink = hasFullLink || (!unit->isFromCommand && unit->source.lto == "full");
        if (unit->isFromCommand && !unit->source.lto.empty())
            lto = unit->source.lto;
        else
            units.push_back(unit);
    }
    if (lto == "full" && !hasFullLink)
        return unchecked("under full LTO the link loads it, and pgolens cannot replay that link; have the "
                         "compiler plugin save its code");
    if (!lto.empty() && !hasLink && program.failedUnits().empty())
        return unchecked(
            "under ThinLTO the link loads it; link with -fuse-ld=lld -Wl,--save-temps, and add the "
            "*.3.import.bc files that this leaves to CODE, with -O3 if the link has that level; or have the "
            "compiler plugin save its code");
    return {std::make_shared<const Program>(program.stage(), std::move(units), program.failedUnits(),
                                            program.profileDigests())};
}

Expected<LayerCode> loadAfterInlining(CodeList code, const Profile& profile, ProfileKind kind,
                                      const CodeOptions& options, Job& job) {
    if (recordsOf(profile, *traitsOf(kind).earlierLayer).size() == 0)
        return unchecked(
            "the file lacks the first layer, which decides what is inlined before the CS layer is loaded");
    if (profile.instr->isCoverage)
        return unchecked("it is a coverage profile, which has no counts");
    if (llvm::any_of(code.units, [](const UnitSource& unit) {
            return unit.driver != Driver::Clang && !isLinkTemporary(unit.path);
        }))
        return unchecked(
            "it describes code after inlining, which only clang's compile commands or the saved temporaries "
            "of a ThinLTO link can show");
    Expected<std::vector<std::set<Stage>>> saved = stagesOfSnapshots(code);
    if (!saved)
        return saved.takeError();
    // Beside a link, which holds all the code, a snapshot of the compile commands is there for the first
    // layer.
    const bool hasLink =
        llvm::any_of(*saved, holdsOnlyLink) ||
        llvm::any_of(code.units, [](const UnitSource& unit) { return isLinkInput(unit.path); });
    const std::vector<std::string> snapshots = std::exchange(code.snapshots, {});
    for (const auto [path, stages] : llvm::zip_equal(snapshots, *saved))
        if (stages.contains(Stage::CsInstr))
            code.snapshots.push_back(path);
        else if (!hasLink)
            return unchecked("the snapshot has no facts for it; make it again, and give pgolens snapshot the "
                             "profile with -p");
    Expected<TemporaryFolder> folder = TemporaryFolder::create();
    if (!folder)
        return folder.takeError();
    if (Error error = applyEarlierLayer(profile, kind, *folder, code.units, job))
        return error;
    Expected<std::shared_ptr<const Program>> program = loadProgram(code, Stage::CsInstr, options, job);
    if (!program)
        return program.takeError();
    if ((*program)->units().empty() && (*program)->failedUnits().empty())
        return unchecked(
            "of a link's temporaries it needs the *.3.import.bc files, which only ThinLTO leaves");
    Expected<std::string> summary = summaryOfFirstLayer(folder->file(earlierLayerFile));
    if (!summary)
        return summary.takeError();
    return checkAfterInlining(**program, earlierDigest(profile, kind), *summary);
}

} // namespace

Error applyEarlierLayer(const Profile& profile, ProfileKind kind, const TemporaryFolder& folder,
                        llvm::MutableArrayRef<UnitSource> units, Job& job) {
    const InstrProfile& instr = *profile.instr;
    const std::string path = folder.file(earlierLayerFile);
    // The compiler is not known yet, so the version is the oldest that holds all that steers it.
    const unsigned version =
        instr.loopEntries || !instr.vtableNames.empty() ? recentIndexVersion : oldestIndexVersion;
    if (Error error = saveProfile(onlyLayer(profile, *traitsOf(kind).earlierLayer), path,
                                  ProfileFormat::Binary, job, version))
        return error;
    const std::string digest = earlierDigest(profile, kind);
    for (UnitSource& unit : units) {
        unit.appliedProfile = path;
        unit.appliedDigest = digest;
        // A loader takes these from the profile's header, and instrumentation from options.
        if (instr.entryFirst)
            unit.llvmOptions.emplace_back("-pgo-instrument-entry");
        if (instr.loopEntries)
            unit.llvmOptions.emplace_back("-pgo-instrument-loop-entries");
    }
    return Error::success();
}

Expected<LayerCode> loadForLayer(CodeList code, const Profile& profile, ProfileKind kind,
                                 const CodeOptions& options, Job& job) {
    if (traitsOf(kind).earlierLayer)
        return loadAfterInlining(std::move(code), profile, kind, options, job);
    Expected<std::vector<std::set<Stage>>> saved = stagesOfSnapshots(code);
    if (!saved)
        return saved.takeError();
    const std::vector<std::string> snapshots = std::exchange(code.snapshots, {});
    for (const auto [path, stages] : llvm::zip_equal(snapshots, *saved))
        if (!holdsOnlyLink(stages))
            code.snapshots.push_back(path);
    if (code.failedUnits.empty() && code.snapshots.empty() &&
        llvm::all_of(code.units, [](const UnitSource& unit) { return isLinkTemporary(unit.path); }))
        return unchecked(
            "the temporaries of a link show only the code that the CS layer meets; add the compile database");
    const Stage stage = stageFor(profile, kind);
    Expected<std::shared_ptr<const Program>> program = loadProgram(code, stage, options, job);
    if (!program)
        return program.takeError();
    return stage == Stage::FrontEnd ? checkFrontEnd(std::move(*program)) : LayerCode{std::move(*program)};
}

void StagedCode::setRevision(std::shared_ptr<const CommitCode> revision) {
    unchanged_.clear();
    for (const auto& [key, code] : std::exchange(loaded_, {}))
        if (revision_ && code.program)
            unchanged_[key] = unchangedUnits(*code.program, *revision_->overlay, *revision->overlay);
    revision_ = std::move(revision);
}

Expected<CodeList> StagedCode::list(Job& job) {
    const auto isRevision = [](const std::string& path) { return revisionIn(path).has_value(); };
    if (revision_)
        return revision_->code;
    if (options_.role != BuildRole::Training || llvm::none_of(paths_, isRevision))
        return listCode(paths_, options_);
    if (paths_.size() > 1)
        return problem("a git revision is a whole baseline, and cannot be joined with another");
    Expected<std::shared_ptr<RevisionReader>> reader = RevisionReader::open(today_, options_, job);
    if (!reader)
        return reader.takeError();
    Expected<Commit> commit = (*reader)->repository().resolve(*revisionIn(paths_.front()), job);
    if (!commit)
        return commit.takeError();
    if (Error error = (*reader)->read(*commit, job).moveInto(revision_))
        return error;
    return revision_->code;
}

Expected<LayerCode> StagedCode::forLayer(const Profile& profile, ProfileKind kind, Job& job) {
    if (paths_.empty())
        return LayerCode();
    const std::pair key(stageFor(profile, kind), earlierDigest(profile, kind));
    if (const auto known = loaded_.find(key); known != loaded_.end())
        return known->second;
    Expected<CodeList> code = list(job);
    if (!code)
        return code.takeError();
    code->known = std::move(unchanged_[key]);
    Expected<LayerCode> result = loadForLayer(std::move(*code), profile, kind, options_, job);
    if (result)
        loaded_[key] = *result;
    return result;
}

std::vector<FailedUnit> StagedCode::failedUnits() const {
    std::vector<FailedUnit> failed;
    for (const auto& [key, code] : loaded_)
        if (code.program)
            llvm::append_range(failed, code.program->failedUnits());
    return failed;
}

} // namespace pgolens
