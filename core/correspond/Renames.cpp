#include "core/correspond/Renames.h"

#include "core/correspond/Alignment.h"
#include "core/correspond/Namesakes.h"
#include "core/correspond/RustPairs.h"
#include "core/support/Format.h"

#include <llvm/ADT/SetVector.h>

#include <queue>

#include <algorithm>
#include <cmath>
#include <map>

namespace pgolens {
namespace {

/// The most neighbours or namesakes that one function is compared with, which keeps the search linear.
constexpr std::size_t mostCandidates = 24;
/// The most callers or callees that are compared. A function with more says nothing about any one of them.
constexpr std::size_t mostNeighbours = 4 * mostCandidates;
/// Just over half of the evidence must speak for a pair.
constexpr double leastScore = 0.52;
/// A pair's confidence starts where repair starts to apply it, and is full at a score of 0.8.
constexpr double confidenceOfLeastScore = 0.3;
constexpr double confidencePerScore = 2.6;
constexpr double mostConfidence = 0.99;
/// A pair keeps this much of its confidence if a rival scores as high, and all of it from this margin on.
constexpr double clarityOfTie = 0.6;
constexpr double clearMargin = 0.1;
/// A large body that is this alike, with no close rival, is the same function whatever it is called.
constexpr double likenessOfSameBody = 0.8;
constexpr double confidenceOfSameBody = 0.92;
/// Without a baseline, what vouches for a pair: most callers agree, or nearly all callees.
constexpr double vouchingCallers = 0.5;
constexpr double vouchingCallees = 0.9;
/// Of the agreement of neighbours, the part that asks only whether the old ones are still there.
constexpr double shareOfKeptNeighbours = 0.8;

std::vector<Guid> calleesOf(const SourceFunction& node) {
    std::vector<Guid> callees;
    for (const SourceCall& call : node.calls)
        if (call.callee != 0)
            callees.push_back(call.callee);
    return callees;
}

std::uint64_t keyOf(llvm::ArrayRef<std::uint32_t> tokens) {
    std::uint64_t key = 0;
    for (const std::uint32_t token : tokens)
        key = mixHash(key, token);
    return key;
}

} // namespace

/// Takes the best pair first. Each pair that is taken is evidence for its callers and callees.
class Renames::Search {
public:
    Search(Renames& renames, const Job& job) : renames_(renames) {
        collect(renames.before_, renames.after_, vanished_, [&](Guid guid) { return renames.find(guid); });
        if (!vanished_.functions.empty())
            collect(renames.after_, renames.before_, appeared_,
                    [&](Guid guid) { return renames.newNames_.contains(guid); });
        if (appeared_.functions.empty())
            return;
        for (Side* side : {&vanished_, &appeared_})
            job.forEachRun(side->functions.size(), [side](std::size_t index) {
                side->functions[index].traits.emplace(*side->functions[index].node);
            });
        if (job.isCancelled())
            return;
        proposeNamesakes();
        for (const SourceFunction& before : renames.before_.all())
            if (const SourceFunction* after = renames.after_.find(renames.current(before.guid)))
                proposeNeighbours(before, *after);
        while (!queue_.empty() && !job.isCancelled()) {
            const auto [score, pair] = queue_.top();
            queue_.pop();
            take(pair, score);
        }
    }

private:
    struct Unpaired {
        const SourceFunction* node = nullptr;
        std::optional<Traits> traits;
        bool isTaken = false;
        /// Its counterparts so far, with the latest score of each.
        std::map<std::uint32_t, double> rivals;
    };
    struct Side {
        std::vector<Unpaired> functions;
        GuidMap<std::uint32_t> indices;

        /// The free ones among `guids`, each once, in order.
        std::vector<std::uint32_t> among(llvm::ArrayRef<Guid> guids) const {
            llvm::SetVector<std::uint32_t, std::vector<std::uint32_t>> free;
            for (const Guid guid : guids)
                if (const auto found = indices.find(guid);
                    found != indices.end() && !functions[found->second].isTaken)
                    free.insert(found->second);
            return free.takeVector();
        }
    };

    void collect(const SourceGraph& own, const SourceGraph& other, Side& side,
                 llvm::function_ref<bool(Guid)> isPaired) const {
        for (const SourceFunction& node : own.all()) {
            if (renames_.isMisleading(node.guid) ? isPaired(node.guid)
                                                 : other.find(node.guid) || isPaired(node.guid))
                continue;
            side.indices.try_emplace(node.guid, side.functions.size());
            side.functions.push_back({&node});
        }
    }

    Likeness likenessOf(IndexPair pair) const {
        const Unpaired& before = vanished_.functions[pair.first];
        const Unpaired& after = appeared_.functions[pair.second];
        Likeness likeness(*before.traits, *after.traits);
        renames_.addCallGraph(likeness, *before.node, *after.node);
        return likeness;
    }

    void propose(IndexPair pair) {
        if (vanished_.functions[pair.first].node->guid == appeared_.functions[pair.second].node->guid)
            return;
        const double score = likenessOf(pair).score();
        vanished_.functions[pair.first].rivals[pair.second] = score;
        appeared_.functions[pair.second].rivals[pair.first] = score;
        if (score >= leastScore)
            queue_.emplace(score, pair);
    }

    /// Proposes all pairs of two short lists, and those at about the same place in two long ones.
    void proposeAll(llvm::ArrayRef<std::uint32_t> before, llvm::ArrayRef<std::uint32_t> after) {
        const std::size_t width = std::min(after.size(), mostCandidates);
        for (const auto [index, old] : llvm::enumerate(before)) {
            const std::size_t middle = index * after.size() / before.size();
            const std::size_t first = std::min(middle - std::min(middle, width / 2), after.size() - width);
            for (const std::uint32_t current : after.slice(first, width))
                propose({old, current});
        }
    }

    void proposeNamesakes() {
        std::map<std::uint64_t, std::array<std::vector<std::uint32_t>, 2>> groups;
        for (const auto [sideIndex, side] : llvm::enumerate(std::array{&vanished_, &appeared_}))
            for (const auto [index, function] : llvm::enumerate(side->functions)) {
                const Traits& traits = *function.traits;
                const std::uint64_t body = renames_.isBeforeComplete_ ? keyOf(traits.body) : traits.hash;
                const std::array keys = {traits.stem.hash(),
                                         traits.family.hash(),
                                         traits.baseName.hash(),
                                         body,
                                         body == 0 ? 0 : mixHash(body, traits.baseName.hash()),
                                         keyOf(traits.statements)};
                for (const auto [kind, key] : llvm::enumerate(keys))
                    if (key != 0)
                        groups[mixHash(key, kind)][sideIndex].push_back(static_cast<std::uint32_t>(index));
            }
        for (const auto& [key, group] : groups)
            proposeAll(group[0], group[1]);
    }

    void proposeNeighbours(const SourceFunction& before, const SourceFunction& after) {
        if (const std::vector callees = vanished_.among(calleesOf(before)); !callees.empty())
            proposeAll(callees, appeared_.among(calleesOf(after)));
        if (before.callers.size() <= mostNeighbours && after.callers.size() <= mostNeighbours)
            proposeAll(vanished_.among(before.callers), appeared_.among(after.callers));
    }

    static double bestRival(const Unpaired& function, std::uint32_t chosen, const Side& other) {
        double best = 0;
        for (const auto& [rival, score] : function.rivals)
            if (rival != chosen && !other.functions[rival].isTaken)
                best = std::max(best, score);
        return best;
    }

    void take(IndexPair pair, double score) {
        Unpaired& before = vanished_.functions[pair.first];
        Unpaired& after = appeared_.functions[pair.second];
        if (before.isTaken || after.isTaken || before.rivals[pair.second] != score)
            return;
        const Likeness likeness = likenessOf(pair);
        const double margin = score - std::max(bestRival(before, pair.second, appeared_),
                                               bestRival(after, pair.first, vanished_));
        // Without a baseline, a namesake may well be another function that was just never sampled.
        const bool isVouchedFor = likeness.isSameStem || likeness.callers > vouchingCallers ||
                                  (likeness.body == 1 && margin > clearMargin / 10) ||
                                  (likeness.callees > vouchingCallees && margin > clearMargin);
        if (!renames_.isBeforeComplete_ && !isVouchedFor)
            return;
        before.isTaken = after.isTaken = true;
        const double clarity = std::lerp(clarityOfTie, 1.0, std::clamp(margin / clearMargin, 0.0, 1.0));
        const bool isSureByBody =
            likeness.body >= likenessOfSameBody && likeness.bodyWeight >= 1 && margin >= clearMargin;
        const double confidence = std::max(
            std::min(mostConfidence, confidenceOfLeastScore + (score - leastScore) * confidencePerScore) *
                clarity,
            isSureByBody ? confidenceOfSameBody : 0);
        renames_.renames_[before.node->guid] = {after.node, confidence, likeness.describe()};
        renames_.newNames_.try_emplace(after.node->guid, before.node->guid);
        proposeNeighbours(*before.node, *after.node);
    }

    Renames& renames_;
    Side vanished_;
    Side appeared_;
    std::priority_queue<std::pair<double, IndexPair>> queue_;
};

Renames::Renames(const SourceGraph& before, const SourceGraph& after, bool isBeforeComplete, const Job& job)
    : before_(before), after_(after), isBeforeComplete_(isBeforeComplete) {
    for (const auto& [old, today, likeness] :
         isBeforeComplete ? findMisleadingNames(before, after, job) : std::vector<BodyMatch>()) {
        renames_[old->guid] = {today, std::min(likeness, mostConfidence),
                               "its name now stands for other code, and this body is " +
                                   formatPercent(likeness) + " alike"};
        newNames_.try_emplace(today->guid, old->guid);
        misleading_.insert_range(std::array{old->guid, today->guid});
    }
    for (RustPair& pair : pairRustFunctions(before, after))
        if (!find(pair.before->guid) && newNames_.try_emplace(pair.after->guid, pair.before->guid).second)
            renames_[pair.before->guid] = {pair.after, pair.confidence, std::move(pair.evidence)};
    const Search search(*this, job);
}

const Rename* Renames::find(Guid before) const {
    const auto found = renames_.find(before);
    return found == renames_.end() ? nullptr : &found->second;
}

Guid Renames::current(Guid before) const {
    const Rename* rename = find(before);
    if (rename)
        return rename->after->guid;
    return isMisleading(before) ? mixHash(before, 1) : before;
}

Guid Renames::trained(Guid today) const {
    if (const auto found = newNames_.find(today); found != newNames_.end())
        return found->second;
    return isMisleading(today) ? mixHash(today, 2) : today;
}

void Renames::addCallGraph(Likeness& likeness, const SourceFunction& before,
                           const SourceFunction& after) const {
    // Neighbours that have no counterpart yet count neither for the pair nor against it.
    const auto agreement = [&](llvm::ArrayRef<Guid> old,
                               llvm::ArrayRef<Guid> today) -> std::optional<double> {
        std::vector<std::uint32_t> expected;
        for (const Guid guid : old.take_front(mostNeighbours))
            if (const Guid now = current(guid); after_.find(now))
                expected.push_back(static_cast<std::uint32_t>(now));
        if (expected.empty())
            return std::nullopt;
        const llvm::ArrayRef<Guid> considered = today.take_front(mostNeighbours);
        std::vector<std::uint32_t> found(considered.begin(), considered.end());
        llvm::sort(expected);
        llvm::sort(found);
        const auto sizes = static_cast<double>(expected.size() + found.size());
        const double shared = overlapOf(expected, found) * sizes / 2;
        return std::lerp(2 * shared / sizes, shared / static_cast<double>(expected.size()),
                         shareOfKeptNeighbours);
    };
    likeness.callers = agreement(before.callers, after.callers);
    likeness.callees = agreement(calleesOf(before), calleesOf(after));
}

Likeness Renames::compare(const SourceFunction& before, const SourceFunction& after) const {
    Likeness likeness{Traits(before), Traits(after)};
    addCallGraph(likeness, before, after);
    return likeness;
}

std::vector<Rename> Renames::candidates(const SourceFunction& before, std::size_t limit) const {
    const Traits traits(before);
    std::vector<Rename> ranked;
    for (const SourceFunction& after : after_.all()) {
        if (!after.host ||
            (after.guid != before.guid && before_.find(after.guid) && !isMisleading(after.guid)))
            continue;
        Likeness likeness(traits, Traits(after));
        addCallGraph(likeness, before, after);
        ranked.push_back(
            {&after, likeness.score(), after.guid == before.guid ? "the same name" : likeness.describe()});
    }
    std::ranges::stable_sort(ranked, std::greater(), &Rename::confidence);
    ranked.resize(std::min(ranked.size(), limit));
    return ranked;
}

} // namespace pgolens
