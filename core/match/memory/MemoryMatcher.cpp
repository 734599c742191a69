#include "core/match/CodeFacts.h"
#include "core/match/Matchers.h"
#include "core/match/memory/CodeFrames.h"
#include "core/match/memory/Contexts.h"
#include "core/match/memory/Loading.h"
#include "core/match/memory/SiteTraffic.h"
#include "core/support/Demangle.h"
#include "core/support/Format.h"

#include <llvm/ADT/DenseSet.h>

namespace pgolens {
namespace {

struct Traffic {
    std::uint64_t allocations = 0;
    std::uint64_t bytes = 0;

    void add(const AllocationInfo& info) {
        allocations = llvm::SaturatingAdd(allocations, info[MemField::AllocCount]);
        bytes = llvm::SaturatingAdd(bytes, info[MemField::TotalSize]);
    }
};

bool hasLinkageName(const Function& function) {
    return !function.scopes.empty() &&
           function.name.text().starts_with(function.scopes.front().function.text());
}

class MemoryMatcher {
public:
    explicit MemoryMatcher(Match& match)
        : match_(match), profile_(*match.profile->memory), program_(match.program.get()),
          frames_(profile_, program_) {}

    void run(Job& job) {
        for (const MemRecord& record : profile_.records)
            functionFor(record.function);
        match_.allocations = contextsOf(profile_, match_.options);
        for (const auto [index, context] : llvm::enumerate(match_.allocations))
            noteContext(context, index);
        if (program_)
            loading_ = loadEverywhere(profile_, *program_, match_.options, job);
        for (const auto& [guid, copy] : loading_.copies)
            addCodeSites(copy);
        for (AllocationMatch& context : match_.allocations)
            settle(context);
        for (const MemRecord& record : profile_.records)
            addRecordedCalls(record);

        if (program_) {
            const OrphanFinder orphans(*program_);
            for (FunctionMatch& function : functions_)
                judge(function, orphans);
            addUnprofiled();
        }
        std::vector<std::shared_ptr<FunctionMatch>> functions;
        functions.reserve(functions_.size());
        for (FunctionMatch& function : functions_)
            functions.push_back(std::make_shared<FunctionMatch>(std::move(function)));
        match_.functions.assign(functions.begin(), functions.end());
        weighInlinedCalls(functions);
    }

private:
    FunctionId functionFor(Guid guid) {
        const auto [entry, isNew] = functionIds_.try_emplace(guid, functions_.size());
        if (isNew)
            functions_.push_back({.name = frames_.nameOf(guid),
                                  .guid = guid,
                                  .position = frames_.startOf(guid).value_or(Position()),
                                  .state = State::Unknown,
                                  .cause = noCodeCause()});
        return entry->second;
    }

    void noteContext(AllocationMatch& context, std::size_t index) {
        contexts_.emplace(context.id, index);
        std::set<MemFrame> places;
        for (FrameMatch& frame : context.frames) {
            if (places.insert(placeOf(frame)).second)
                traffic_[placeOf(frame)].add(context.info);
            frames_.locate(frame);
        }
    }

    AllocationMatch& contextAt(const MemRecord& record, std::size_t entry) {
        return match_.allocations[contexts_.at(contextIdOf(record.allocations[entry].stack))];
    }

    void addCodeSites(const LoadedCopy& copy) {
        static const Name absent("no allocation context of the profile leads through it");
        const FunctionId id = functionFor(copy.record->function);
        FunctionMatch& function = functions_[id.index()];
        function.code = copy.code;
        function.position = startOf(copy.code);
        function.sites = unprofiledSites(copy.code, ProfileKind::MemProf, absent);
        for (const CallFit& fit : copy.fits()) {
            const auto site = std::ranges::lower_bound(function.sites, fit.site, {}, &SiteMatch::site);
            site->salvaged =
                copy.isUndrifted && !std::ranges::binary_search(copy.plain, fit.site, {}, &CallFit::site);
            function.salvaged |= site->salvaged;
            fill(*site, fit, copy);
            for (const std::size_t entry : fit.allocations) {
                AllocationMatch& context = contextAt(*copy.record, entry);
                context.function = id;
                context.site = site - function.sites.begin();
            }
        }
    }

    void fill(SiteMatch& site, const CallFit& fit, const LoadedCopy& copy) {
        static const Name fits("its inline stack is in the profile");
        Traffic traffic;
        for (const std::size_t entry : fit.allocations)
            traffic.add(contextAt(*copy.record, entry).info);
        if (fit.allocations.empty())
            traffic = traffic_[fit.entry];
        site.state = State::Matched;
        site.cause = fits;
        site.hint = fit.hint;
        site.count = traffic.allocations;
        site.weight = traffic.bytes;
        for (Target& target : site.targets)
            target.count = site.count;
        addCallees(site, fit.callees);
    }

    void addCallees(SiteMatch& site, llvm::ArrayRef<Guid> callees) const {
        for (const Guid callee : callees)
            site.targets.push_back({frames_.nameOf(callee), callee, 1});
        site.synthetic = !callees.empty();
    }

    /// A frame of inlined code has the traffic of all its copies, so each copy needs a count of its own.
    void weighInlinedCalls(llvm::ArrayRef<std::shared_ptr<FunctionMatch>> functions) const {
        std::map<std::pair<FunctionId, std::uint32_t>, Traffic> calls;
        std::vector<FunctionId> hosts;
        for (const auto& [id, function] : llvm::enumerate(functions)) {
            const std::size_t before = calls.size();
            for (const auto& [index, site] : llvm::enumerate(function->sites))
                if (site.site && site.state == State::Matched && isPassedThrough(site) && !site.salvaged &&
                    function->code->inlineStack((*function->code)[site.site].location).size() > 1)
                    calls.try_emplace({FunctionId(id), index});
            if (calls.size() > before)
                hosts.emplace_back(id);
        }
        forEachPassingContext(match_, hosts, [&](AllocationId context, llvm::ArrayRef<PassedSite> sites) {
            for (const PassedSite& passed : sites)
                if (const auto call = calls.find({passed.function, passed.site}); call != calls.end())
                    call->second.add(match_[context].info);
        });
        for (const auto& [call, traffic] : calls) {
            SiteMatch& site = functions[call.first.index()]->sites[call.second];
            site.count = traffic.allocations;
            site.weight = traffic.bytes;
            for (Target& target : site.targets)
                target.count = site.synthetic ? target.count : site.count;
        }
    }

    /// Gives a context its state, and its weight to a function.
    void settle(AllocationMatch& context) {
        const std::uint64_t bytes = context.info[MemField::TotalSize];
        const Taken taken = loading_.contexts[context.id];
        match_.salvage.add(bytes, taken.asGiven, taken.plain, taken.undrifted);
        if (taken.asGiven) {
            explainMatch(context, taken);
            // Only a copy other than the best one may take it.
            if (!context.function)
                context.function = functionFor(taken.by);
        } else {
            context.cause = noCodeCause();
            if (program_)
                frames_.explainLoss(context);
            const FrameMatch& frame = context.frames[context.failingFrame.value_or(0)];
            context.function = functionFor(frame.guid);
            std::vector<SiteMatch>& sites = functions_[context.function.index()].sites;
            const auto [entry, isNew] = recordedSites_.try_emplace(placeOf(frame), sites.size());
            if (isNew)
                sites.push_back({.role = SiteRole::Allocation,
                                 .state = context.state,
                                 .position = frame.position,
                                 .cause = context.cause});
            context.site = entry->second;
            SiteMatch& site = sites[entry->second];
            site.salvageable |= taken.undrifted;
            site.count = llvm::SaturatingAdd(site.count, context.info[MemField::AllocCount]);
            site.weight = llvm::SaturatingAdd(site.weight, bytes);
        }
        functions_[context.function.index()].weights.add(context.state, bytes);
    }

    static void explainMatch(AllocationMatch& context, Taken taken) {
        context.state = State::Matched;
        const auto moved = std::ranges::find(context.frames, State::Stale, &FrameMatch::state);
        if (!taken.plain) {
            context.cause = Name("LLVM's salvage moves its frames into place");
        } else if (moved == context.frames.end()) {
            context.cause = Name("an allocation has its inline stack");
        } else {
            context.failingFrame = moved - context.frames.begin();
            context.cause =
                Name("its allocation fits, but its call in " + foldedName(labelOf(moved->name, moved->guid)) +
                     " has moved, so it cannot be told from other contexts there");
        }
    }

    /// Lists the record's call sites that no call of the code takes.
    void addRecordedCalls(const MemRecord& record) {
        static const Name inlined("the code has the call where this function is inlined");
        static const Name moved("today's code has no call at this place");
        std::vector<SiteMatch>& sites = functions_[functionFor(record.function).index()].sites;
        for (const MemCallSite& call : record.callSites) {
            const Taken taken = loading_.callSites[contextIdOf(call.stack)];
            const auto own = std::ranges::find(call.stack, record.function, &MemFrame::function);
            if (taken.asGiven || own == call.stack.end() ||
                !recordedSites_.try_emplace(placeOf(*own), sites.size()).second)
                continue;
            FrameMatch frame = {.guid = own->function,
                                .position = {.lineOffset = own->lineOffset, .column = own->column}};
            frames_.locate(frame);
            const Traffic traffic = traffic_[placeOf(*own)];
            SiteMatch site = {.state = frame.state,
                              .salvageable = taken.undrifted,
                              .inlined = own != call.stack.begin(),
                              .position = frame.position,
                              .count = traffic.allocations,
                              .weight = traffic.bytes};
            site.cause = frame.state == State::Matched ? inlined
                         : frame.state == State::Stale ? moved
                         : program_                    ? orphanSiteCause()
                                                       : noCodeCause();
            if (site.inlined) {
                const Guid callee = std::prev(own)->function;
                site.targets = {{frames_.nameOf(callee), callee, site.count}};
            } else if (!call.callees.empty()) {
                site.role = SiteRole::IndirectCall;
                addCallees(site, call.callees);
            }
            sites.push_back(std::move(site));
        }
    }

    void judge(FunctionMatch& function, const OrphanFinder& orphans) const {
        if (!frames_.startOf(function.guid))
            return orphans.explain(function);
        const auto isLost = [](const SiteMatch& site) { return site.state == State::Stale; };
        const std::size_t lost = llvm::count_if(function.sites, isLost);
        function.state = lost == 0 ? State::Matched : State::Stale;
        if (lost == 0) {
            function.cause = Name(function.code ? "its allocations and calls fit"
                                                : "today's code has it only inlined, and its calls fit");
        } else if (function.code && !hasLinkageName(*function.code)) {
            function.mismatch = Mismatch::NoDebugInfo;
            function.cause =
                Name("its code lacks line tables with linkage names, so no frame finds its place");
        } else {
            function.mismatch = Mismatch::Locations;
            const Name first = llvm::find_if(function.sites, isLost)->cause;
            function.cause =
                lost == 1 ? first
                          : Name(first.str() + "; " +
                                 formatAmount(lost - 1, "more site does", "more sites do") + " not fit");
        }
    }

    void addUnprofiled() {
        llvm::DenseSet<Name> listed;
        for (const FunctionRef& function : program_->functions())
            if (function->linkage != Linkage::AvailableExternally &&
                !functionIds_.contains(function->name.guid()) && listed.insert(function->key).second)
                functions_.push_back(unprofiledFunction(function, function->name, ProfileKind::MemProf));
    }

    Match& match_;
    const MemProfile& profile_;
    const Program* program_;
    const CodeFrames frames_;

    std::vector<FunctionMatch> functions_;
    std::unordered_map<Guid, FunctionId> functionIds_;
    Loading loading_;
    /// The index of each context, by its id.
    std::unordered_map<std::uint64_t, std::size_t> contexts_;
    /// What is allocated below each frame.
    std::map<MemFrame, Traffic> traffic_;
    /// The index, among its function's sites, of each that only the profile has.
    std::map<MemFrame, std::size_t> recordedSites_;
};

} // namespace

void matchMemory(Match& match, Job& job) {
    if (match.program && !match.program->units().empty())
        adoptThresholds(match.options, *match.program->units().front());
    MemoryMatcher(match).run(job);
}

} // namespace pgolens
