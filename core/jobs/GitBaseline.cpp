#include "core/jobs/GitBaseline.h"

#include "core/history/SourceChanges.h"
#include "core/load/revision/Revision.h"
#include "core/support/Demangle.h"
#include "core/support/Format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace pgolens {
namespace {

/// Where no hash tells, a function is other code from this stale share on, and such functions matter from
/// this share of all weight on. Even a fresh profile leaves some lines without a place.
constexpr double leastStaleShare = 0.3;
constexpr double leastNotableShare = 0.02;

std::string someOf(llvm::ArrayRef<std::string> names) {
    constexpr std::size_t mostNamed = 4;
    return llvm::join(names.take_front(mostNamed), ", ") +
           (names.size() > mostNamed ? " and " + formatCount(names.size() - mostNamed) + " more" : "");
}

/// The functions of the revision that do not fit the profile.
struct Misfits {
    explicit Misfits(const Match& match) {
        std::set<Name> fitting;
        std::vector<const FunctionMatch*> stale;
        for (const std::shared_ptr<const FunctionMatch>& function : match.functions) {
            if (function->weights.total() == function->weights[State::Orphan])
                continue;
            const bool isStale =
                match.hasHashes()
                    ? llvm::is_contained({Mismatch::Hash, Mismatch::CounterCount}, function->mismatch)
                    : shareOf(function->weights[State::Stale], function->weights.total()) >= leastStaleShare;
            if (isStale)
                stale.push_back(function.get());
            else
                fitting.insert(function->name);
        }
        // A profile that was merged from several programs has several records of one name.
        std::erase_if(stale, [&](const FunctionMatch* function) { return fitting.contains(function->name); });
        // A context that ends in malloc is stale in any build.
        if (llvm::all_of(match.allocations,
                         [](const AllocationMatch& context) {
                             return context.state != State::Stale || context.takesNoHint;
                         }) &&
            match.traits().weighsAllocations)
            stale.clear();
        std::ranges::stable_sort(stale, std::greater(),
                                 [](const FunctionMatch* function) { return function->weights.total(); });
        for (const FunctionMatch* function : stale) {
            weight = llvm::SaturatingAdd(weight, function->weights.total());
            names.push_back(foldedName(labelOf(function->name, function->guid)));
            if (function->code)
                units.insert(function->code.unit);
        }
        fitCount = fitting.size();
        if (!match.hasHashes() && shareOf(weight, match.weights.total()) < leastNotableShare)
            names.clear();
    }

    /// Heaviest first.
    std::vector<std::string> names;
    llvm::SetVector<const Unit*> units;
    std::uint64_t weight = 0;
    std::size_t fitCount = 0;
};

/// The inputs of these units that lie in the checkout or the build's folder, and that git does not have.
std::vector<std::string> generatedInputs(llvm::ArrayRef<const Unit*> units, const CommitCode& revision) {
    const Overlay& overlay = *revision.overlay;
    llvm::SetVector<Name> inputs;
    std::set<std::string> folders = {overlay.root};
    for (const Unit* unit : units) {
        inputs.insert_range(unit->inputs);
        folders.insert(withoutLinks(unit->source.directory));
    }
    for (const std::string& database : revision.code.databases)
        folders.insert(withoutLinks(llvm::sys::path::parent_path(database).str()));
    std::vector<std::string> generated;
    for (const Name input : inputs) {
        const std::string real = withoutLinks(input.str());
        llvm::StringRef path = real;
        const bool isNear =
            llvm::any_of(folders, [&](const std::string& folder) { return path.starts_with(folder + '/'); });
        path.consume_front(overlay.root + '/');
        if (isNear && !revision.tree.contains(path.str()) && !overlay.files.contains(real) &&
            llvm::sys::fs::exists(real))
            generated.push_back(path.str());
    }
    return generated;
}

/// The flags of these units that a build file has gained or lost.
std::vector<std::string> changedFlags(llvm::ArrayRef<const Unit*> units, SourceChanges& changes) {
    std::array<std::string, 2> edits;
    for (const std::string& file : changes.buildFiles())
        for (const ChangedLine& line : changes.linesOf(file))
            edits[line.isAdded ? 1 : 0] += line.text + '\n';
    std::vector<std::string> flags;
    for (const Unit* unit : units)
        for (const llvm::StringRef flag : unit->source.command) {
            // CMake spells a definition without its "-D".
            const llvm::StringRef text = flag.starts_with("-D") ? flag.drop_front(2) : flag;
            if (flag.starts_with("-") && flag.size() > 2 && !flag.starts_with("-W") &&
                !flag.starts_with("-I") &&
                llvm::StringRef(edits[1]).count(text) > llvm::StringRef(edits[0]).count(text) &&
                !llvm::is_contained(flags, flag))
                flags.push_back(flag.str());
        }
    return flags;
}

/// What today's build may have brought into the old code, in sentences.
std::string suspectsIn(llvm::ArrayRef<const Unit*> units, const CommitCode& revision, const Job& job) {
    if (revision.hasOwnBuild)
        return {};
    SourceChanges changes(*revision.overlay, nullptr, job);
    std::string text;
    if (const std::vector<std::string> generated = generatedInputs(units, revision); !generated.empty())
        text += " Generated files were read as they are today: " + someOf(generated) + '.';
    if (const std::vector<std::string> flags = changedFlags(units, changes); !flags.empty())
        text += " These flags are new since: " + someOf(flags) + '.';
    if (const std::vector<std::string> files = changes.buildFiles(); !files.empty())
        text += " Flags may have changed in " + someOf(files) + '.';
    return text;
}

} // namespace

std::string noteOnChangedBuild(const CommitCode& revision, const Job& job) {
    const std::vector<std::string> files = revision.hasOwnBuild
                                               ? std::vector<std::string>()
                                               : SourceChanges(*revision.overlay, nullptr, job).buildFiles();
    return files.empty()
               ? ""
               : "The build has changed too, in " + someOf(files) +
                     ". Older code was compiled with today's flags, so what a changed flag loses is not "
                     "counted; --configure gives each commit its own.";
}

Expected<GitBaseline> checkGitBaseline(const CommitCode& revision,
                                       const std::shared_ptr<const Program>& program,
                                       const ProfileLayer& layer, const MatchOptions& options, Job& job) {
    const Match match = matchProfile(layer.profile, layer.kind, program, options, job);
    const Misfits misfits(match);
    // A unit that fails, while every record has its function, was not part of the trained program.
    llvm::ArrayRef<FailedUnit> failed = program->failedUnits();
    if (match.weights[State::Orphan] == 0 && !program->units().empty())
        failed = {};
    GitBaseline result = {std::make_shared<const Program>(program->stage(), program->units())};
    if (misfits.names.empty() && failed.empty())
        return result;

    const std::string suspects = suspectsIn(misfits.units.getArrayRef(), revision, job);
    Diagnosis& finding = result.misfit.emplace(Diagnosis{.id = "baseline-differs", .weight = misfits.weight});
    finding.message = "Commit " + shortHash(revision.commit.hash) + ", compiled with " +
                      (revision.hasOwnBuild ? "its own" : "today's") +
                      " commands, is not all the trained code.";
    if (!misfits.names.empty())
        finding.message += " The profile does not fit it in " +
                           formatAmount(misfits.names.size(), "function") + " with " +
                           formatPercent(shareOf(misfits.weight, match.weights.total())) +
                           " of the weight: " + someOf(misfits.names) + '.';
    if (!failed.empty())
        finding.message += ' ' + formatAmount(failed.size(), "unit does", "units do") +
                           " not compile there (" + failed.front().error + ").";
    finding.message += suspects;
    finding.remedy =
        revision.hasOwnBuild
            ? "Check that this is the commit that was trained, and that --configure gives the flags of "
              "training."
            : "Check that this is the commit that was trained. If it needs its own flags or generated "
              "files, give the command that configures it with --configure.";
    if (program->units().empty())
        return problem(finding.message + ' ' + finding.remedy, finding.id);
    // With a likely cause, and most functions in place, it is the right commit, and serves for those
    // functions. The digest tells repair so.
    if (!suspects.empty() && misfits.fitCount >= misfits.names.size() && misfits.fitCount > 0)
        result.program =
            std::make_shared<const Program>(program->stage(), program->units(), std::vector<FailedUnit>(),
                                            std::vector{digestOf(*layer.profile, layer.kind)});
    return result;
}

} // namespace pgolens
