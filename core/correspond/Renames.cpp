#include "core/correspond/Renames.h"

#include "core/correspond/Alignment.h"

#include <llvm/ADT/SetVector.h>

#include <queue>

#include <map>

namespace pgolens {
namespace {

/// The most neighbours or namesakes that one function is compared with, which keeps the search linear.
constexpr std::size_t mostCandidates = 24;
constexpr double leastScore = 0.52;

std::vector<Guid> calleesOf(const Outline& outline) {
    std::vector<Guid> callees;
    for (const OutlineCall& call : outline.calls)
        if (call.callee != 0)
            callees.push_back(call.callee);
    return callees;
}

std::uint64_t bodyKey(const Traits& traits) {
    std::uint64_t key = 0;
    for (const std::uint32_t token : traits.body)
        key = mixHash(key, token);
    return key;
}

} // namespace

/// Takes the best pair first. Each pair that is taken is evidence for its callers and callees.
class Renames::Search {
public:
    Search(Renames& renames, const Job& job) : renames_(renames) {
        collect(renames.before_, renames.after_, vanished_);
        if (!vanished_.functions.empty())
            collect(renames.after_, renames.before_, appeared_);
        if (appeared_.functions.empty())
            return;
        for (Side* side : {&vanished_, &appeared_})
            job.forEach(side->functions.size(), [side](std::size_t index) {
                side->functions[index].traits.emplace(*side->functions[index].outline);
            });
        if (job.isCancelled())
            return;
        proposeNamesakes();
        for (const Outline& before : renames.before_.all())
            if (const Outline* after = renames.after_.find(before.guid))
                proposeNeighbours(before, *after);
        while (!queue_.empty() && !job.isCancelled()) {
            const auto [score, pair] = queue_.top();
            queue_.pop();
            take(pair, score);
        }
    }

private:
    struct Unpaired {
        const Outline* outline = nullptr;
        std::optional<Traits> traits;
        bool isTaken = false;
        /// Its counterparts so far, with the latest score of each.
        std::map<std::uint32_t, double> rivals;
    };
    struct Side {
        std::vector<Unpaired> functions;
        std::unordered_map<Guid, std::uint32_t> indices;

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

    static void collect(const Outlines& own, const Outlines& other, Side& side) {
        for (const Outline& outline : own.all()) {
            if (other.find(outline.guid))
                continue;
            side.indices.emplace(outline.guid, side.functions.size());
            side.functions.push_back({&outline});
        }
    }

    Likeness likenessOf(IndexPair pair) const {
        const Unpaired& before = vanished_.functions[pair.first];
        const Unpaired& after = appeared_.functions[pair.second];
        Likeness likeness(*before.traits, *after.traits);
        renames_.addCallGraph(likeness, *before.outline, *after.outline);
        return likeness;
    }

    void propose(IndexPair pair) {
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
                const std::uint64_t body = renames_.isBeforeComplete_ ? bodyKey(traits) : traits.hash;
                const std::array keys = {traits.stem.hash(), traits.family.hash(), traits.baseName.hash(),
                                         body, body == 0 ? 0 : mixHash(body, traits.baseName.hash())};
                for (const auto [kind, key] : llvm::enumerate(keys))
                    if (key != 0)
                        groups[mixHash(key, kind)][sideIndex].push_back(static_cast<std::uint32_t>(index));
            }
        for (const auto& [key, group] : groups)
            proposeAll(group[0], group[1]);
    }

    void proposeNeighbours(const Outline& before, const Outline& after) {
        if (const std::vector callees = vanished_.among(calleesOf(before)); !callees.empty())
            proposeAll(callees, appeared_.among(calleesOf(after)));
        // A function with very many callers says nothing about any one of them.
        if (before.callers.size() <= 4 * mostCandidates && after.callers.size() <= 4 * mostCandidates)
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
        const bool isVouchedFor = likeness.isSameStem || likeness.callers > 0.5 ||
                                  (likeness.body == 1 && margin > 0.01) ||
                                  (likeness.callees > 0.9 && margin > 0.1);
        if (!renames_.isBeforeComplete_ && !isVouchedFor)
            return;
        before.isTaken = after.isTaken = true;
        const double clarity = std::min(1.0, 0.6 + 4 * std::max(margin, 0.0));
        const double confidence = std::min(0.99, 0.3 + (score - leastScore) * 2.6) * clarity;
        renames_.renames_[before.outline->guid] = {after.outline, confidence, likeness.describe()};
        renames_.newNames_.insert(after.outline->guid);
        proposeNeighbours(*before.outline, *after.outline);
    }

    Renames& renames_;
    Side vanished_;
    Side appeared_;
    std::priority_queue<std::pair<double, IndexPair>> queue_;
};

Renames::Renames(const Outlines& before, const Outlines& after, bool isBeforeComplete, const Job& job)
    : before_(before), after_(after), isBeforeComplete_(isBeforeComplete) {
    const Search search(*this, job);
}

const Rename* Renames::find(Guid before) const {
    const auto found = renames_.find(before);
    return found == renames_.end() ? nullptr : &found->second;
}

Guid Renames::current(Guid before) const {
    const Rename* rename = find(before);
    return rename ? rename->after->guid : before;
}

void Renames::addCallGraph(Likeness& likeness, const Outline& before, const Outline& after) const {
    // Neighbours that have no counterpart yet count neither for the pair nor against it.
    const auto agreement = [&](llvm::ArrayRef<Guid> old,
                               llvm::ArrayRef<Guid> today) -> std::optional<double> {
        std::vector<std::uint32_t> expected;
        for (const Guid guid : old.take_front(4 * mostCandidates))
            if (const Guid now = current(guid); after_.find(now))
                expected.push_back(static_cast<std::uint32_t>(now));
        if (expected.empty())
            return std::nullopt;
        const llvm::ArrayRef<Guid> considered = today.take_front(4 * mostCandidates);
        std::vector<std::uint32_t> found(considered.begin(), considered.end());
        llvm::sort(expected);
        llvm::sort(found);
        const auto sizes = static_cast<double>(expected.size() + found.size());
        const double shared = overlapOf(expected, found) * sizes / 2;
        return 0.8 * shared / static_cast<double>(expected.size()) + 0.4 * shared / sizes;
    };
    likeness.callers = agreement(before.callers, after.callers);
    likeness.callees = agreement(calleesOf(before), calleesOf(after));
}

Likeness Renames::compare(const Outline& before, const Outline& after) const {
    Likeness likeness{Traits(before), Traits(after)};
    addCallGraph(likeness, before, after);
    return likeness;
}

std::vector<Rename> Renames::candidates(const Outline& before, std::size_t limit) const {
    const Traits traits(before);
    std::vector<Rename> ranked;
    for (const Outline& after : after_.all()) {
        if (!after.host || (after.guid != before.guid && before_.find(after.guid)))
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
