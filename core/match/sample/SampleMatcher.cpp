#include "core/match/CodeFacts.h"
#include "core/match/Matchers.h"
#include "core/match/sample/LlvmStats.h"
#include "core/match/sample/SampleVerdict.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>

namespace pgolens {
namespace {

/// It decodes no body.
bool mayHaveInlinedCode(FunctionRef function) {
    return function.definition->isDecoded() ||
           llvm::any_of(function.definition->links().calls,
                        [](const CallLink& call) { return call.kind == CallLink::Kind::Inlined; });
}

class SampleMatcher {
public:
    SampleMatcher(Match& match, const SampleIndex& index, Job& job)
        : match_(match), program_(*match.program), index_(index), profile_(index.profile()),
          functions_(index.flat().functions()), job_(job), verdicts_(functions_.size()),
          copies_(functions_.size()) {}

    void run() {
        salvageUnits();
        findDefinitions();
        job_.forEach(functions_.size(), [this](std::size_t index) { fitBestCopy(index); });
        fitInlinedBodies();
        if (job_.isCancelled())
            return;
        for (const SampleRecord& record : profile_.records) {
            const std::optional<BodyFit>& fit = verdicts_[indexOf(record.function.guid)].fit;
            follow(record, {fit && fit->code && !fit->code->takesProfile ? Use() : Use::always()});
        }
        const OrphanFinder orphans(program_);
        match_.functions.resize(functions_.size() +
                                (match_.options.listsUnprofiled ? unprofiled_.size() : 0));
        job_.forEach(match_.functions.size(), [&](std::size_t index) {
            match_.functions[index] = std::make_shared<FunctionMatch>(describe(index, orphans));
        });
        if (!job_.isCancelled())
            sumUnreadSamples();
    }

private:
    /// How the loader gets to an instance.
    struct Path {
        Use reach;
        /// The first function on it whose call site does not fit.
        Symbol blockedIn;
        /// Whether one of its calls has no line.
        bool isLineless = false;
    };

    std::size_t indexOf(Guid guid) const { return index_.flat().find(guid) - functions_.data(); }
    BodyFitter fitterFor(const Unit* unit) const {
        return {index_, salvages_[unitIndices_.lookup(unit)], !match_.options.isBrief};
    }

    void salvageUnits() {
        const std::vector<std::shared_ptr<const Unit>>& units = program_.units();
        salvages_.resize(units.size());
        std::vector<LlvmStats> stats(units.size());
        job_.forEach(units.size(), [&](std::size_t index) {
            salvages_[index] = runSalvage(*units[index], index_);
            stats[index] = llvmStatsOf(*units[index], salvages_[index], index_);
            salvages_[index].anchors.clear();
        });
        for (const auto [index, unit] : llvm::enumerate(units)) {
            unitIndices_[unit.get()] = index;
            addStats(match_.llvmStats, stats[index]);
        }
    }

    void findDefinitions() {
        std::vector<FunctionRef> unknown;
        for (const FunctionRef& function : program_.functions()) {
            const Guid guid = index_.recordedAs(sampleNameOf(function.summary(), profile_));
            if (index_.flat().find(guid))
                copies_[indexOf(guid)].push_back(function);
            else
                unknown.push_back(function);
        }
        llvm::DenseSet<Name> listed;
        for (const FunctionRef& function : unknown) {
            const Salvage& salvage = salvages_[unitIndices_.lookup(function.unit)];
            const Guid oldName =
                salvage.renames.lookup(calleeNameOf(function.summary().name, profile_)).guid();
            if (!index_.flat().find(oldName))
                continue;
            // The old name may be unused in that unit alone.
            if (auto& copies = copies_[indexOf(oldName)]; copies.empty()) {
                copies.push_back(function);
                listed.insert(function.summary().key);
            }
        }
        for (const FunctionRef& function : unknown)
            if (function.summary().linkage != Linkage::AvailableExternally &&
                listed.insert(function.summary().key).second)
                unprofiled_.push_back(function);
    }

    void fitBestCopy(std::size_t index) {
        SampleVerdict& verdict = verdicts_[index];
        for (const FunctionRef& copy : copies_[index]) {
            BodyFit fit = fitterFor(copy.unit).fitDefinition(functions_[index], copy);
            if (!verdict.fit || fit.usedWeight > verdict.fit->usedWeight) {
                verdict.fit = std::move(fit);
                verdict.start = startOf(copy);
                verdict.worseCopies = verdict.copies;
            } else if (fit.usedWeight < verdict.fit->usedWeight) {
                ++verdict.worseCopies;
            }
            ++verdict.copies;
        }
    }

    /// A function that today's code has only inlined still exists.
    void fitInlinedBodies() {
        std::map<std::size_t, std::pair<const Unit*, std::vector<Place>>> bodies;
        for (const FunctionRef& host : llvm::make_filter_range(program_.functions(), mayHaveInlinedCode))
            forEachInlinedPlace(*host, profile_, [&](const Scope& owner, const Place& place) {
                const Guid guid = index_.recordedAs(calleeNameOf(owner.function, profile_));
                if (!index_.flat().find(guid) || verdicts_[indexOf(guid)].fit)
                    return;
                auto& [unit, places] = bodies[indexOf(guid)];
                unit = host.unit;
                places.push_back(place);
                verdicts_[indexOf(guid)].start = {owner.file, owner.line};
            });
        for (auto& [index, body] : bodies) {
            sortPlaces(body.second);
            verdicts_[index].fit = fitterFor(body.first).fitInlined(functions_[index], body.second);
        }
    }

    /// Walks the instances. An inlined one is used only if every call site above it fits; a context needs
    /// none, since the loader adds those that it does not inline to the function's own profile.
    void follow(const SampleRecord& record, const Path& path) {
        const std::size_t index = indexOf(record.function.guid);
        const FlatFunction& samples = functions_[index];
        SampleVerdict& verdict = verdicts_[index];
        const auto lineIndex = [&](SampleLocation location) {
            return samples.lineAt(loadedLocation(location, profile_)) - samples.lines.data();
        };
        for (const BodySample& sample : record.body)
            if (verdict.fit && sample.count > 0)
                noteSamples(verdict, lineIndex(sample.location), sample.count, path);
        for (const SampleRecord& inlinee : record.inlinees) {
            Path inner = {{}, path.blockedIn, path.isLineless};
            if (verdict.fit) {
                const std::size_t line = lineIndex(inlinee.callSite);
                const LineFit& fit = verdict.fit->lines[line];
                const std::vector<FlatTarget>& targets = samples.lines[line].targets;
                const auto target = std::ranges::find(targets, inlinee.function, &FlatTarget::symbol);
                inner.reach = path.reach & fit.targets[target - targets.begin()];
                inner.isLineless |= fit.miss == Miss::NoLine && !fit.isRead;
            }
            if (path.reach.asGiven && !inner.reach.asGiven)
                inner.blockedIn = record.function;
            follow(inlinee, inner);
        }
    }

    void noteSamples(SampleVerdict& verdict, std::size_t line, std::uint64_t count, const Path& path) {
        const Use fits = verdict.fit->lines[line].samples;
        const Use use = path.reach & fits;
        match_.salvage.add(count, use.asGiven, use.withoutSalvage, use.withSalvage);
        if (!fits.asGiven || (path.reach.asGiven && !path.isLineless))
            return;
        verdict.detached.resize(verdict.fit->lines.size());
        std::uint64_t& sum = use.asGiven ? verdict.detached[line].lineless : verdict.detached[line].unreached;
        sum = llvm::SaturatingAdd(sum, count);
        if (verdict.unreachedIn.guid == 0)
            verdict.unreachedIn = path.blockedIn;
    }

    void sumUnreadSamples() {
        llvm::MapVector<Name, UnreadSamples> sums;
        for (const std::shared_ptr<const FunctionMatch>& function : match_.functions)
            for (const LineMatch& line : function->lines)
                if (!line.cause.empty()) {
                    std::uint64_t& sum =
                        sums.insert({line.cause, {line.cause, line.state}}).first->second.count;
                    sum = llvm::SaturatingAdd(sum, line.count);
                }
        llvm::append_range(match_.unreadSamples, llvm::make_second_range(sums));
        std::ranges::stable_sort(match_.unreadSamples, std::greater(), &UnreadSamples::count);
    }

    FunctionMatch describe(std::size_t index, const OrphanFinder& orphans) {
        if (index >= functions_.size()) {
            const FunctionRef code = unprofiled_[index - functions_.size()];
            const Name name = sampleNameOf(code.summary(), profile_);
            return match_.options.isBrief ? unprofiledFunction(code, name)
                                          : unprofiledFunction(code, name, match_.kind);
        }
        const SampleVerdict verdict = std::move(verdicts_[index]);
        if (verdict.fit)
            return describeSamples(functions_[index], verdict, profile_, program_);
        FunctionMatch function =
            describeSamples(functions_[index], State::Orphan, orphanSiteCause(), &program_);
        orphans.explain(function);
        return function;
    }

    Match& match_;
    const Program& program_;
    const SampleIndex& index_;
    const SampleProfile& profile_;
    const llvm::ArrayRef<FlatFunction> functions_;
    Job& job_;

    llvm::DenseMap<const Unit*, std::size_t> unitIndices_;
    std::vector<Salvage> salvages_;
    /// By the index of the flat function.
    std::vector<SampleVerdict> verdicts_;
    std::vector<llvm::SmallVector<FunctionRef, 1>> copies_;
    std::vector<FunctionRef> unprofiled_;
};

} // namespace

void matchSamples(Match& match, Job& job) {
    const SampleIndex index(*match.profile->sample, match.options.remapping.get());
    if (match.program)
        return SampleMatcher(match, index, job).run();
    const llvm::ArrayRef<FlatFunction> functions = index.flat().functions();
    match.functions.resize(functions.size());
    job.forEach(functions.size(), [&](std::size_t function) {
        match.functions[function] = std::make_shared<FunctionMatch>(
            describeSamples(functions[function], State::Unknown, noCodeCause(), nullptr));
    });
}

} // namespace pgolens
