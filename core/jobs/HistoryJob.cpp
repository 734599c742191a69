#include "core/jobs/HistoryJob.h"

#include "core/jobs/GitBaseline.h"
#include "core/load/revision/Revision.h"
#include "core/support/Format.h"

#include <llvm/ADT/STLExtras.h>

namespace pgolens {
namespace {

/// The profile at one revision.
struct AtCommit {
    std::shared_ptr<const CommitCode> revision;
    Analysis analysis;
};

Expected<AtCommit> stepTo(const Commit& commit, RevisionReader& reader, Analyzer& analyzer,
                          const ProfileLayer& layer, const Decisions& decisions, Job& job) {
    AtCommit step;
    if (Error error = reader.read(commit, job).moveInto(step.revision))
        return error;
    analyzer.setRevision(step.revision);
    if (Error error = analyzer.analyze(layer, decisions, job).moveInto(step.analysis))
        return error;
    return step;
}

Error checkCanBeCompared(const Match& match) {
    if (match.weights.total() == 0)
        return fileProblem(match.profile->path, "it holds no weight, so no commit can lose any",
                           "empty-profile");
    return whyNotMatchable(match).empty()
               ? Error::success()
               : fileProblem(match.profile->path, whyNotMatchable(match), "wrong-kind");
}

Expected<Commit> trainedCommit(const Inputs& inputs, const Repository& repository, Analyzer& analyzer,
                               const ProfileLayer& layer, Job& job) {
    for (const std::string& baseline : inputs.baselines)
        if (const std::optional<std::string> revision = revisionIn(baseline))
            return repository.resolve(*revision, job);
    Expected<LayerCode> baseline = analyzer.baselineFor(layer, job);
    if (!baseline)
        return baseline.takeError();
    std::optional<Commit> latest;
    for (const std::string& hash :
         baseline->program ? commitsOf(*baseline->program) : std::set<std::string>()) {
        Expected<Commit> commit = repository.resolve(hash, job);
        if (!commit)
            return commit;
        if (!latest || commit->time > latest->time)
            latest = std::move(*commit);
    }
    if (latest)
        return *latest;
    return problem("the baseline does not say which commit was trained; name it with --baseline git:REV");
}

CommitCost costAt(const AtCommit& step) {
    const Match& match = step.analysis.match();
    return {.commit = step.revision->commit, .weights = match.weights, .repair = match.repair};
}

/// The first unit that a commit broke. One that did not compile in training either, or that borrows its
/// command and has never compiled, is no part of the program.
std::string failureAt(const AtCommit& step, const AtCommit& lastGood) {
    const Program& before = *lastGood.analysis.match().program;
    for (const FailedUnit& unit : step.analysis.match().program->failedUnits()) {
        const bool compiledBefore =
            llvm::any_of(before.units(), [&](const auto& other) { return other->source.path == unit.name; });
        const bool failedBefore = llvm::is_contained(
            llvm::map_range(before.failedUnits(), std::mem_fn(&FailedUnit::name)), unit.name);
        if (compiledBefore || (!failedBefore && !step.revision->borrowers.contains(unit.name)))
            return unit.error;
    }
    return {};
}

void addNotes(History& history, const AtCommit& trained, const Job& job) {
    if (const std::optional<Diagnosis>& misfit = trained.analysis.baselineMisfit)
        history.notes.push_back(misfit->message + ' ' + misfit->remedy);
    else if (std::string note = noteOnChangedBuild(*trained.revision, job); !note.empty())
        history.notes.push_back(std::move(note));
}

/// Today's lost weight that cannot be told from an older loss, since its unit does not compile at the
/// revision.
void addUnchecked(ChangeCost& cost, const AtCommit& before, const Match& today) {
    std::map<std::string, std::string> errors;
    for (const FailedUnit& unit : before.analysis.match().program->failedUnits())
        if (!before.revision->borrowers.contains(unit.name))
            errors[unit.name] = unit.error;
    if (errors.empty())
        return;
    for (const std::shared_ptr<const FunctionMatch>& function : today.functions)
        // An orphan may have been in any unit.
        if (!function->code || errors.contains(function->code.unit->source.path))
            cost.unchecked =
                llvm::SaturatingAdd(cost.unchecked, function->weights.total() - function->weights.used());
    cost.notes.push_back(formatAmount(errors.size(), "unit does", "units do") + " not compile at " +
                         shortHash(cost.since.hash) + " (" + errors.begin()->second + "). So of " +
                         formatPercent(shareOf(cost.unchecked, today.weights.total())) +
                         " of the weight, which is lost today, it is not known whether this change lost it.");
}

} // namespace

std::set<std::string> commitsOf(const Program& baseline) {
    std::set<std::string> commits;
    for (const std::shared_ptr<const Unit>& unit : baseline.units())
        commits.insert(unit->source.overlay ? unit->source.overlay->commit : unit->commit);
    commits.erase("");
    return commits;
}

Expected<History> traceHistory(const Inputs& inputs, const Decisions& decisions,
                               const HistoryRequest& request, Job& job) {
    Expected<std::shared_ptr<RevisionReader>> reader =
        RevisionReader::open(inputs.code, inputs.codeOptions, job);
    if (!reader)
        return reader.takeError();
    const Repository& repository = (*reader)->repository();
    Expected<Commit> last = repository.resolve(request.to, job);
    if (!last)
        return last.takeError();
    Expected<std::vector<ProfileLayer>> layers =
        request.layer ? std::vector{*request.layer} : loadLayers(inputs.profiles, inputs.profileOptions, job);
    if (!layers)
        return layers.takeError();
    const ProfileLayer& layer = layers->front();
    Expected<Analyzer> analyzer = Analyzer::create(inputs, layer);
    if (!analyzer)
        return analyzer.takeError();
    Expected<Commit> first = trainedCommit(inputs, repository, *analyzer, layer, job);
    if (!first)
        return first.takeError();
    Expected<std::vector<Commit>> commits = repository.firstParentsBetween(*first, *last, job);
    if (!commits)
        return commits.takeError();
    if (commits->empty() && first->hash != last->hash)
        return problem(printable(request.to) + " is older than the baseline, " + shortHash(first->hash));

    Expected<AtCommit> lastGood = stepTo(*first, **reader, *analyzer, layer, decisions, job);
    if (Error error = lastGood ? checkCanBeCompared(lastGood->analysis.match()) : lastGood.takeError())
        return error;
    History history = {layer.origin, layer.kind, costAt(*lastGood), {}, commits->size()};
    addNotes(history, *lastGood, job);
    for (const Commit& commit : *commits) {
        if (request.onProgress)
            request.onProgress(history);
        job.report({"Following the commits", history.commits.size(), commits->size()});
        Expected<AtCommit> next = stepTo(commit, **reader, *analyzer, layer, decisions, job);
        const std::string failure = next ? failureAt(*next, *lastGood) : llvm::toString(next.takeError());
        if (Error error = job.checkCancelled())
            return error;
        CommitCost& cost =
            history.commits.emplace_back(failure.empty() ? costAt(*next) : CommitCost{commit, failure});
        if (!failure.empty())
            continue;
        SourceChanges changes(*lastGood->revision->overlay, next->revision->overlay.get(), job);
        cost.losses = newLosses(lastGood->analysis.match(), next->analysis.match(), changes);
        *lastGood = std::move(*next);
    }
    job.report({"Following the commits", commits->size(), commits->size()});
    return history;
}

Expected<std::vector<ChangeCost>> costsSince(const std::string& revision,
                                             llvm::ArrayRef<const Match*> matches, const Inputs& inputs,
                                             const Decisions& decisions, Job& job) {
    Expected<std::shared_ptr<RevisionReader>> reader =
        RevisionReader::open(inputs.code, inputs.codeOptions, job);
    if (!reader)
        return reader.takeError();
    // What a target branch has gained since the fork is no part of the change.
    Expected<Commit> fork = (*reader)->repository().forkFrom(revisionIn(revision).value_or(revision), job);
    if (!fork)
        return fork.takeError();
    std::vector<ProfileLayer> layers;
    for (const Match* match : matches)
        layers.push_back({match->profile, match->kind, match->profile->path});
    // What the compiler takes does not depend on a baseline.
    Inputs plain = inputs;
    plain.baselines.clear();
    Expected<Analyzer> analyzer = Analyzer::create(plain, layers);
    if (!analyzer)
        return analyzer.takeError();
    AtCommit before;
    if (Error error = (*reader)->read(*fork, job).moveInto(before.revision))
        return error;
    analyzer->setRevision(before.revision);
    SourceChanges changes(*before.revision->overlay, nullptr, job);

    const std::string buildNote = noteOnChangedBuild(*before.revision, job);
    std::vector<ChangeCost> costs;
    for (const auto [layer, today] : llvm::zip_equal(layers, matches)) {
        if (Error error = checkCanBeCompared(*today))
            return error;
        if (Error error = analyzer->analyze(layer, decisions, job).moveInto(before.analysis))
            return error;
        ChangeCost& cost =
            costs.emplace_back(ChangeCost{*fork, newLosses(before.analysis.match(), *today, changes)});
        addUnchecked(cost, before, *today);
        if (!buildNote.empty())
            cost.notes.push_back(buildNote);
    }
    return costs;
}

} // namespace pgolens
