#include "core/repair/sample/TreeRewriter.h"

#include "core/profile/SampleSum.h"
#include "core/repair/sample/BodySamples.h"
#include "core/repair/sample/Tidy.h"
#include "core/support/Format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ProfileData/SampleProf.h>

#include <algorithm>

namespace pgolens {
namespace {

/// About what the inliner takes without a profile. A new call of a larger function gets a target, not an
/// instance.
constexpr std::size_t mostInlinedInstructions = 50;
/// A trained function through which a call is now routed gets an instance up to this size. Wrappers are
/// small.
constexpr std::size_t mostInstructionsOfWrapper = 100;
/// How many new functions deep instances are made, and how many are searched for moved code.
constexpr unsigned deepestInstance = 4;
constexpr std::size_t mostSearchedFunctions = 64;

std::uint64_t ownSamplesOf(const SampleRecord& record) {
    std::uint64_t sum = 0;
    for (const BodySample& sample : record.body)
        sum = llvm::SaturatingAdd(sum, sample.count);
    return sum;
}

/// Tools weigh each line of a record's total by its code size.
double totalPerSample(const SampleRecord& record) {
    std::uint64_t own = record.total;
    for (const SampleRecord& inlinee : record.inlinees)
        own -= std::min(own, inlinee.total);
    return std::max(1.0, shareOf(own, ownSamplesOf(record)));
}

} // namespace

class TreeRewriter::Builder {
public:
    /// One instance of one of today's functions.
    struct Instance {
        const SourceFunction* today = nullptr;
        /// The trained instance that it stands for; null for one that is created.
        const SampleRecord* trained = nullptr;
        const Instance* caller = nullptr;
        /// Calls of its callers' trained instances that are now made within it.
        std::vector<RoutedCall> inherited;
        /// For one that is created: how often its call runs, if nothing in it is measured.
        std::optional<std::uint64_t> entries;
        /// How many created instances lead to it, itself included.
        unsigned depth = 0;
    };

    explicit Builder(const TreeRewriter& rewriter)
        : rewriter_(rewriter), moves_(rewriter.moves_), planner_(rewriter.planner_),
          profile_(moves_.profile()), after_(moves_.correspondence().after()) {}

    RewrittenRecords finish() && { return std::move(result_); }

    void addRoot(const Instance& instance, std::vector<ContextFrame> callers = {}) {
        SampleRecord record = build(instance);
        record.callers = std::move(callers);
        if (!instance.trained || instance.caller)
            record.head = entriesOf(record);
        record.callSite = {};
        result_.records.push_back(std::move(record));
    }

    /// The calls of a function that is gone may live on elsewhere.
    void detachInlinees(const SampleRecord& record) {
        const Instance gone = {nullptr, &record};
        for (const SampleRecord& inlinee : record.inlinees)
            if (!planner_.todayOf(inlinee.function))
                detachInlinees(inlinee);
            else if (moves_.pointOfCall(record.function, inlinee.callSite, inlinee.function))
                detach(inlinee, gone);
    }

private:
    /// An instance while it is put together.
    struct Draft {
        const Instance& instance;
        const SampleMove* move = nullptr;
        SampleRecord record;
        BodyEvidence evidence;
        std::set<CallKey> described;
        /// The sources of `evidence` that are the sums of all instances of a function.
        std::vector<std::pair<const FlatFunction*, const SampleMove*>> models;
    };

    SampleRecord build(const Instance& instance) {
        const SampleRecord* trained = instance.trained;
        Draft draft = {instance, trained ? planner_.moveOf(trained->function, instance.today) : nullptr,
                       headerOf(instance)};
        RoutedCalls routed = trained ? planner_.route(*trained, draft.move) : RoutedCalls();
        llvm::append_range(routed.calls, instance.inherited);
        for (const SampleRecord* inlinee : routed.detached)
            detach(*inlinee, instance);
        placeCalls(draft, routed.calls);

        if (trained && !draft.move)
            for (const BodySample& sample : trained->body)
                draft.record.body.push_back({sample.location, sample.count});
        else if (instance.today->definition())
            fillBody(draft, routed.dissolved);
        for (const VTableSample& sample :
             trained ? llvm::ArrayRef(trained->vtables) : llvm::ArrayRef<VTableSample>())
            if (const auto landing = draft.move ? draft.move->landingOf(sample.location) : sample.location)
                draft.record.vtables.push_back({*landing, sample.vtables});
        tidy(draft.record);

        if (profile_.isProbeBased && draft.move)
            draft.record.checksum = draft.move->after->hash;
        if (!trained)
            setTotal(draft.record, instance);
        return std::move(draft.record);
    }

    SampleRecord headerOf(const Instance& instance) {
        if (const SampleRecord* trained = instance.trained)
            return {.function = planner_.nameOf(trained->function, instance.today),
                    .total = trained->total,
                    .head = trained->head,
                    .checksum = trained->checksum,
                    .attributes = trained->attributes};
        result_.created.insert(instance.today->guid);
        return {.function = moves_.symbolFor(*instance.today),
                .checksum = profile_.isProbeBased ? instance.today->hash : 0};
    }

    /// The nearest trained instance among `instance` and its callers; null if there is none.
    static const SampleRecord* nearestTrained(const Instance* instance) {
        while (instance && !instance->trained)
            instance = instance->caller;
        return instance ? instance->trained : nullptr;
    }

    static void setTotal(SampleRecord& record, const Instance& instance) {
        const SampleRecord* model = nearestTrained(instance.caller);
        record.total =
            toCount(static_cast<double>(ownSamplesOf(record)) * (model ? totalPerSample(*model) : 1));
        for (const SampleRecord& inlinee : record.inlinees)
            record.total = llvm::SaturatingAdd(record.total, inlinee.total);
    }

    /// Makes a record of its own for an instance that has no place in its caller.
    void detach(const SampleRecord& inlinee, const Instance& caller) {
        if (const SourceFunction* today = planner_.todayOf(inlinee.function))
            addRoot({today, &inlinee, &caller});
    }

    void placeCalls(Draft& draft, llvm::ArrayRef<RoutedCall> calls) {
        std::map<CallKey, std::vector<RoutedCall>> through;
        for (RoutedCall call : calls)
            if (const Hop first = call.way.front(); call.way.size() > 1) {
                call.way.erase(call.way.begin());
                through[{first.place, first.callee}].push_back(std::move(call));
            }
        for (const RoutedCall& call : calls) {
            if (call.way.size() > 1)
                continue;
            const CallKey key = {call.way.front().place, call.way.front().callee};
            const SampleLocation location = key.first.sampleLocation();
            draft.described.insert(key);
            if (!call.inlinee) {
                const Symbol callee =
                    planner_.nameOf(call.target.symbol, planner_.endOf(call.way, call.target.symbol));
                draft.record.body.push_back({location, call.lineCount, {{callee, call.target.count}}});
                draft.evidence.calls.addEntries(location, call.target.count);
                continue;
            }
            auto inherited = through.extract(key);
            SampleRecord child =
                build({planner_.endOf(call.way, call.inlinee->function), call.inlinee, &draft.instance,
                       inherited ? std::move(inherited.mapped()) : std::vector<RoutedCall>()});
            child.callSite = location;
            draft.evidence.calls.addEntries(location, entriesOf(child));
            draft.record.inlinees.push_back(std::move(child));
        }
        for (auto& [key, inherited] : through) {
            if (!draft.described.contains(key) && !standsAlone(key.second)) {
                addInstance(draft, key, std::move(inherited), std::nullopt);
                continue;
            }
            // That function is called, not inlined, so its own record stands for it.
            for (const RoutedCall& call : inherited)
                if (call.inlinee)
                    detach(*call.inlinee, draft.instance);
        }
    }

    void addInstance(Draft& draft, CallKey key, std::vector<RoutedCall> inherited,
                     std::optional<std::uint64_t> entries) {
        const SourceFunction* callee = after_.find(key.second);
        const unsigned depth = draft.instance.trained ? 1 : draft.instance.depth + 1;
        SampleRecord child = build({callee, nullptr, &draft.instance, std::move(inherited), entries, depth});
        const SampleLocation location = key.first.sampleLocation();
        const std::uint64_t calls = entriesOf(child);
        draft.described.insert(key);
        draft.evidence.calls.addEntries(location, calls);
        if (child.total == 0)
            return;
        // The loader makes a record of an instance that it does not inline, but only within the caller's
        // unit.
        if (!isInSameUnit(*callee, draft)) {
            draft.record.body.push_back({location, calls, {{child.function, calls}}});
            child.head = calls;
            result_.records.push_back(std::move(child));
            return;
        }
        child.callSite = location;
        child.attributes = profile_.isPreInlined ? llvm::sampleprof::ContextShouldBeInlined : 0;
        if (entries)
            draft.record.total = llvm::SaturatingAdd(draft.record.total, child.total);
        draft.record.inlinees.push_back(std::move(child));
    }

    /// Whether a function has samples of its own, and is too large for a new call of it to be inlined. The
    /// loader takes a call that has an instance, and that it does not inline, for one that never ran.
    bool standsAlone(Guid guid) const {
        const SourceFunction& function = *after_.find(guid);
        const FlatFunction* samples = function.definition() ? trainedSamplesOf(function) : nullptr;
        return samples && samples->weight > 0 &&
               function.host->instructions.size() > mostInstructionsOfWrapper;
    }

    static FunctionRef codeOf(const Draft& draft) {
        return draft.move ? draft.move->after : draft.instance.today->host;
    }

    bool isInSameUnit(const SourceFunction& callee, const Draft& draft) const {
        const Unit* unit = draft.instance.today ? codeOf(draft).unit : nullptr;
        return !callee.definition() || callee.host->linkage != Linkage::External || callee.host.unit == unit;
    }

    void fillBody(Draft& draft, llvm::ArrayRef<const SampleRecord*> dissolved) {
        const Instance& instance = draft.instance;
        const bool canDescend = instance.depth < deepestInstance;
        const FunctionRef code = codeOf(draft);
        // Places are worth keeping only for code that has many instances.
        const bool isOneOfMany = instance.caller || profile_.isContextSensitive;
        const std::vector<Place> own = isOneOfMany ? std::vector<Place>() : placesOf(*code, profile_);
        const llvm::ArrayRef<Place> places = isOneOfMany ? moves_.placesOf(*code) : own;
        const std::vector<NewCall> newCalls = moves_.newCallsOf(places, draft.move);
        for (const CallKey& key : llvm::make_first_range(newCalls))
            if (canDescend && !instance.entries && !draft.described.contains(key) &&
                !standsAlone(key.second) && holdsCodeOf(key.second, instance))
                addInstance(draft, key, {}, std::nullopt);

        gatherSources(draft, dissolved);
        draft.evidence.limits = moves_.limitsOf(newCalls);
        const BodySamples body(*code, places, draft.evidence, profile_);
        for (const auto& [location, sample] : body.samples()) {
            draft.record.body.push_back({location, sample.count});
            if (sample.isEstimated && sample.count > 0)
                result_.estimates[draft.record.function.guid][location] += sample.count;
        }

        addIndirectTargets(draft, body);
        for (const auto& [key, block] : newCalls) {
            const std::uint64_t count = draft.described.contains(key) ? 0 : body.executionsOf(block).count;
            if (count == 0)
                continue;
            const SourceFunction& callee = *after_.find(key.second);
            const bool isNew = moves_.correspondence().renames().isNew(callee.guid);
            // With whole contexts, the callee's own records already say how it runs.
            const bool isSmall = callee.definition() && !profile_.isContextSensitive &&
                                 callee.host->instructions.size() <= mostInlinedInstructions &&
                                 isInSameUnit(callee, draft);
            if (canDescend && callee.definition() && (isNew || isSmall))
                addInstance(draft, key, {}, count);
            else
                draft.record.body.push_back(
                    {key.first.sampleLocation(), count, {{moves_.symbolFor(callee), count}}});
        }
    }

    /// An indirect call whose targets did not come with the instance has those of all trained instances.
    void addIndirectTargets(Draft& draft, const BodySamples& body) const {
        for (const Place& place : moves_.placesOf(*codeOf(draft))) {
            if (place.kind != Place::Kind::IndirectCall || draft.evidence.calls.executionsAt(place.location))
                continue;
            for (const auto& [samples, move] : draft.models) {
                const auto source = move->sources.find({place.location, place.block});
                const FlatLine* line = move->keepsLocations            ? samples->lineAt(place.location)
                                       : source == move->sources.end() ? nullptr
                                                                       : samples->lineAt(source->second);
                if (!line || line->targets.empty())
                    continue;
                BodySample sample = {place.location, body.executionsOf(place.block).count};
                double all = 0;
                for (const FlatTarget& target : line->targets)
                    all += static_cast<double>(target.entries());
                for (const FlatTarget& target : line->targets)
                    if (const std::uint64_t count =
                            toCount(static_cast<double>(sample.count) *
                                    static_cast<double>(target.entries()) / std::max(all, 1.0)))
                        sample.targets.push_back(
                            {planner_.nameOf(target.symbol, planner_.todayOf(target.symbol)), count});
                draft.record.body.push_back(std::move(sample));
                break;
            }
        }
    }

    /// The nearest trained instance of a function among `instance` and its callers.
    static const SampleRecord* instanceAbove(const Instance* instance, Guid function) {
        for (; instance; instance = instance->caller)
            if (instance->trained && instance->trained->function.guid == function)
                return instance->trained;
        return nullptr;
    }

    /// Whether code of `instance`, or of the trained instance that it is made for, has moved to where a call
    /// leads.
    bool holdsCodeOf(Guid callee, const Instance& instance) const {
        const std::set<Guid>& donors = rewriter_.donorsBelow_.get(callee, [&] {
            std::set<Guid> found;
            std::vector<const SourceFunction*> reached = {after_.find(callee)};
            for (std::size_t next = 0; next < std::min(reached.size(), mostSearchedFunctions); ++next) {
                for (const FlatFunction* donor : llvm::make_first_range(moves_.donationsTo(*reached[next])))
                    found.insert(donor->symbol.guid);
                if (!moves_.correspondence().renames().isNew(reached[next]->guid))
                    continue;
                for (const SourceCall& call : reached[next]->calls)
                    if (const SourceFunction* function = after_.find(call.callee);
                        function && !llvm::is_contained(reached, function))
                        reached.push_back(function);
            }
            return found;
        });
        const SampleRecord* owner = nearestTrained(&instance);
        return owner && donors.contains(owner->function.guid);
    }

    void gatherSources(Draft& draft, llvm::ArrayRef<const SampleRecord*> dissolved) const {
        const Instance& instance = draft.instance;
        const SampleRecord* trained = instance.trained;
        BodyEvidence& evidence = draft.evidence;
        evidence.entries = instance.entries;
        if (rewriter_.topUp_ && codeOf(draft) == instance.today->host)
            evidence.topUp = rewriter_.topUp_->edgeCountsOf(*instance.today);
        const auto addModel = [&](const FlatFunction& samples, const SampleMove& move, double part) {
            evidence.sources.push_back({SampleCounts(samples, part), &move});
            draft.models.emplace_back(&samples, &move);
        };
        if (trained)
            evidence.sources.push_back({{*trained, profile_}, draft.move});
        else if (const FlatFunction* others = instance.entries ? trainedSamplesOf(*instance.today) : nullptr)
            if (const SampleMove* move = planner_.stepOf(others->symbol).move;
                move && move->after == codeOf(draft))
                addModel(*others, *move, 1);
        if (codeOf(draft) != instance.today->host)
            return;

        // An instance takes its part of the code that came from an unrelated function.
        const FlatFunction* all = trained ? moves_.flat().find(trained->function.guid) : nullptr;
        const double part = all && all->weight > 0 ? shareOf(ownSamplesOf(*trained), all->weight) : 1;
        for (const auto& [samples, move] : moves_.donationsTo(*instance.today)) {
            if (planner_.stepOf(samples->symbol).isHeldBack())
                continue;
            const auto isDonor = [&](const SampleRecord* record) {
                return record->function == samples->symbol;
            };
            const SampleRecord* related =
                instance.entries ? nullptr : instanceAbove(instance.caller, samples->symbol.guid);
            if (const auto* const found = llvm::find_if(dissolved, isDonor); found != dissolved.end())
                related = *found;
            if (related)
                evidence.sources.push_back({{*related, profile_}, &move});
            else if (trained || instance.entries || !instance.caller)
                addModel(*samples, move, part);
        }
    }

    /// All instances of the trained function that `today` stands for; null if there are none.
    const FlatFunction* trainedSamplesOf(const SourceFunction& today) const {
        const SourceFunction* trained = moves_.correspondence().originOf(today.guid);
        const FlatFunction* samples = trained ? moves_.flat().find(moves_.symbolFor(*trained).guid) : nullptr;
        return samples && planner_.todayOf(samples->symbol) == &today ? samples : nullptr;
    }

    const TreeRewriter& rewriter_;
    const SampleMoves& moves_;
    const CallPlanner& planner_;
    const SampleProfile& profile_;
    const SourceGraph& after_;
    RewrittenRecords result_;
};

void RewrittenRecords::append(RewrittenRecords other) {
    std::ranges::move(other.records, std::back_inserter(records));
    for (const auto& [function, lines] : other.estimates)
        for (const auto& [location, count] : lines)
            estimates[function][location] = llvm::SaturatingAdd(estimates[function][location], count);
    created.merge(other.created);
}

RewrittenRecords TreeRewriter::rewrite(const SampleRecord& record) const {
    Builder builder(*this);
    std::vector<ContextFrame> callers;
    const SourceFunction* function = planner_.routeContext(record, callers);
    if (!function && planner_.stepOf(record.function).action == Action::Drop)
        builder.detachInlinees(record);
    else
        builder.addRoot({function, &record}, std::move(callers));
    return std::move(builder).finish();
}

RewrittenRecords TreeRewriter::create(const SourceFunction& function) const {
    Builder builder(*this);
    const std::uint64_t entries = topUp_ ? topUp_->scaledEntriesOf(function) : 0;
    if (!moves_.donationsTo(function).empty())
        builder.addRoot({.today = &function, .depth = 1});
    else if (entries > 0)
        builder.addRoot({.today = &function, .entries = entries, .depth = 1});
    RewrittenRecords result = std::move(builder).finish();
    std::erase_if(result.records, [](const SampleRecord& record) { return record.total == 0; });
    return result;
}

} // namespace pgolens
