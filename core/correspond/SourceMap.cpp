#include "core/correspond/SourceMap.h"

#include "core/correspond/Alignment.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <array>
#include <functional>

namespace pgolens {
namespace {

/// Unique points that show that code has moved between two functions. Fewer turn up by chance: `if (x < 0)`
/// has two or three.
constexpr unsigned leastVotesOfMove = 4;
/// The same where one of the two is new or gone, and so is expected to have its code elsewhere.
constexpr unsigned leastVotesOfExtraction = 2;
/// What each kind of agreement adds to the alignment of two edited points, and how much they need. A column
/// or a shape alone is no evidence; the two together are.
constexpr double gainOfPhrase = 2;
constexpr double gainOfDetail = 1.5;
constexpr double gainOfColumn = 0.6;
constexpr double gainOfShape = 0.6;
constexpr double leastGain = 1;

/// The names of all scopes in the definitions that the other revision lacks.
llvm::DenseSet<Name> namesInChangedCode(const Program& before, const Program& after) {
    const bool comparesSource = hasSource(before) && hasSource(after);
    const std::array programs = {&before, &after};
    std::array<std::vector<std::uint64_t>, 2> digests;
    for (const auto [program, list] : llvm::zip_equal(programs, digests))
        for (const FunctionRef& function : program->distinct())
            list.push_back(
                mixHash(function.summary().digest(comparesSource), function.summary().name.hash()) >> 1);

    llvm::DenseSet<Name> names;
    for (std::size_t side = 0; side < programs.size(); ++side) {
        const llvm::DenseSet<std::uint64_t> others(digests[1 - side].begin(), digests[1 - side].end());
        for (const auto [function, digest] : llvm::zip_equal(programs[side]->distinct(), digests[side]))
            if (!others.contains(digest))
                for (const Scope& scope : function.definition->scopes())
                    names.insert(scope.function);
    }
    return names;
}

std::pair<SourcePoints, SourcePoints> pointsOfChangedCode(const Program& before, const Program& after,
                                                          const Job& job) {
    const llvm::DenseSet<Name> names = namesInChangedCode(before, after);
    return job.both([&] { return SourcePoints(before, names); }, [&] { return SourcePoints(after, names); });
}

} // namespace

class SourceMap::Linker {
public:
    Linker(SourceMap& map, bool comparesSource) : map_(map), comparesSource_(comparesSource) {}

    void link(llvm::function_ref<Name(Name)> todaysName) {
        pairBodies(todaysName);
        // A repeated statement may be the only one left after the first round, and so show a move.
        for (int round = 0; round < 2; ++round) {
            countVotes();
            for (const auto step : {&Linker::linkUnique, &Linker::linkEqualInOrder})
                for (const IndexPair& bodies : rankedPairs())
                    (this->*step)(bodies);
        }
        pairBodiesByVotes();
        for (const auto step : {&Linker::linkUniquePhrases, &Linker::linkAlikeInOrder, &Linker::findModels})
            for (const IndexPair& bodies : rankedPairs())
                (this->*step)(bodies);
    }

private:
    using Key = llvm::function_ref<std::uint64_t(const SourcePoint&)>;
    using Gain = llvm::function_ref<double(const SourcePoint&, const SourcePoint&)>;
    struct BodyPair {
        /// They have the same name or the same text.
        bool arePartners = false;
        unsigned votes = 0;
    };

    std::uint64_t strictKey(const SourcePoint& point) const {
        return comparesSource_ ? point.statementHash : point.detail;
    }

    void pairBodies(llvm::function_ref<Name(Name)> todaysName) {
        std::array<std::vector<std::uint64_t>, 2> keys;
        std::array<std::vector<std::uint32_t>, 2> owners;
        for (const auto [side, points] : llvm::enumerate(std::array{&map_.before_, &map_.after_})) {
            hasPartner_[side].resize(points->bodies().size());
            for (const auto [index, body] : llvm::enumerate(points->bodies())) {
                keys[side].push_back(body.textHash);
                for (const Name name : body.names)
                    keys[side].push_back((side == 0 ? todaysName(name) : name).hash());
                owners[side].resize(keys[side].size(), static_cast<std::uint32_t>(index));
            }
        }
        for (const auto& [before, after] : pairUniqueKeys(keys[0], keys[1])) {
            pairs_[{owners[0][before], owners[1][after]}].arePartners = true;
            hasPartner_[0][owners[0][before]] = hasPartner_[1][owners[1][after]] = true;
        }
    }

    /// Many bodies share a name, such as `operator()`, and an edit has changed their text.
    void pairBodiesByVotes() {
        for (const IndexPair& bodies : rankedPairs())
            if (!hasPartner_[0][bodies.first] && !hasPartner_[1][bodies.second])
                pairs_[bodies].arePartners = hasPartner_[0][bodies.first] = hasPartner_[1][bodies.second] =
                    true;
    }

    void countVotes() {
        const auto key = [this](const SourcePoint& point) { return strictKey(point); };
        const auto all = [](const std::vector<Link>& links) {
            return Span{0, static_cast<std::uint32_t>(links.size())};
        };
        for (const auto& [before, after] : uniqueAmongFree(all(map_.successors_), all(map_.origins_), key))
            ++pairs_[{map_.before_.points()[before].body.index(), map_.after_.points()[after].body.index()}]
                  .votes;
    }

    /// The pairs of bodies that share code, the surest first.
    std::vector<IndexPair> rankedPairs() const {
        std::vector<IndexPair> ranked;
        for (const auto& [bodies, pair] : pairs_) {
            const bool bothStay = hasPartner_[0][bodies.first] && hasPartner_[1][bodies.second];
            if (pair.arePartners || pair.votes >= (bothStay ? leastVotesOfMove : leastVotesOfExtraction))
                ranked.push_back(bodies);
        }
        std::ranges::stable_sort(ranked, std::greater(), [this](const IndexPair& bodies) {
            const BodyPair pair = pairs_.lookup(bodies);
            const std::uint32_t text = map_.before_.bodies()[bodies.first].textHash;
            return std::tuple(text != 0 && text == map_.after_.bodies()[bodies.second].textHash,
                              pair.votes + (pair.arePartners ? leastVotesOfMove : 0));
        });
        return ranked;
    }

    Span oldPoints(IndexPair bodies) const { return map_.before_.bodies()[bodies.first].points; }
    Span newPoints(IndexPair bodies) const { return map_.after_.bodies()[bodies.second].points; }

    static std::vector<std::uint32_t> freeIn(Span span, const std::vector<Link>& links) {
        std::vector<std::uint32_t> free;
        for (std::uint32_t index = span.begin; index < span.end; ++index)
            if (!links[index].other)
                free.push_back(index);
        return free;
    }

    std::vector<IndexPair> uniqueAmongFree(Span before, Span after, Key key) const {
        const std::vector<std::uint32_t> old = freeIn(before, map_.successors_);
        const std::vector<std::uint32_t> today = freeIn(after, map_.origins_);
        const auto keysOf = [key](llvm::ArrayRef<std::uint32_t> indices, const SourcePoints& side) {
            std::vector<std::uint64_t> keys;
            for (const std::uint32_t index : indices)
                keys.push_back(key(side.points()[index]));
            return keys;
        };
        std::vector<IndexPair> pairs = pairUniqueKeys(keysOf(old, map_.before_), keysOf(today, map_.after_));
        for (IndexPair& pair : pairs)
            pair = {old[pair.first], today[pair.second]};
        return pairs;
    }

    void join(IndexPair points) {
        const SourcePoint& before = map_.before_.points()[points.first];
        const SourcePoint& after = map_.after_.points()[points.second];
        const bool isUntouched = before.statementHash != 0 && before.statementHash == after.statementHash;
        map_.successors_[points.first] = {PointId(points.second), isUntouched};
        map_.origins_[points.second] = {PointId(points.first), isUntouched};
        if (auto& donors = map_.donors_[after.body.index()]; !llvm::is_contained(donors, before.body))
            donors.push_back(before.body);
    }

    void joinUnique(IndexPair bodies, Key key) {
        for (const IndexPair& points : uniqueAmongFree(oldPoints(bodies), newPoints(bodies), key))
            join(points);
    }

    /// Aligns the free points between each two links that are in the same order on both sides. Before the
    /// first link and after the last, two bodies have something in common only if they are partners.
    void joinInOrder(IndexPair bodies, Gain gain, bool needsPartnersAtEnds) {
        const Span before = oldPoints(bodies);
        const Span after = newPoints(bodies);
        std::vector<IndexPair> links;
        for (std::uint32_t index = after.begin; index < after.end; ++index)
            if (const PointId old = map_.origins_[index].other;
                old && map_.before_[old].body == BodyId(bodies.first))
                links.emplace_back(old.index(), index);
        std::vector<IndexPair> posts = longestOrderedRun(links);
        const bool takesEnds = !needsPartnersAtEnds || pairs_.lookup(bodies).arePartners;
        IndexPair start = takesEnds || posts.empty() ? IndexPair(before.begin, after.begin) : posts.front();
        if (takesEnds)
            posts.emplace_back(before.end, after.end);
        for (const IndexPair& post : posts) {
            const std::vector<std::uint32_t> old = freeIn({start.first, post.first}, map_.successors_);
            const std::vector<std::uint32_t> today = freeIn({start.second, post.second}, map_.origins_);
            start = post;
            const auto gainAt = [&](std::uint32_t row, std::uint32_t column) {
                return gain(map_.before_.points()[old[row]], map_.after_.points()[today[column]]);
            };
            for (const auto& [row, column] : alignSequences(old.size(), today.size(), gainAt))
                join({old[row], today[column]});
        }
    }

    void linkUnique(IndexPair bodies) {
        joinUnique(bodies, [this](const SourcePoint& point) { return strictKey(point); });
    }

    void linkEqualInOrder(IndexPair bodies) {
        const auto gain = [this](const SourcePoint& before, const SourcePoint& after) {
            if (strictKey(before) == 0 || strictKey(before) != strictKey(after))
                return 0.0;
            return leastGain + (before.column == after.column ? gainOfColumn : 0);
        };
        joinInOrder(bodies, gain, /*needsPartnersAtEnds=*/false);
    }

    void linkUniquePhrases(IndexPair bodies) {
        if (pairs_.lookup(bodies).arePartners)
            joinUnique(bodies, [](const SourcePoint& point) { return std::uint64_t{point.phraseHash}; });
    }

    void linkAlikeInOrder(IndexPair bodies) {
        const auto gain = [](const SourcePoint& before, const SourcePoint& after) {
            return (before.phraseHash != 0 && before.phraseHash == after.phraseHash ? gainOfPhrase : 0) +
                   (before.detail != 0 && before.detail == after.detail ? gainOfDetail : 0) +
                   (before.column == after.column ? gainOfColumn : 0) +
                   (before.shape == after.shape ? gainOfShape : 0) - leastGain;
        };
        joinInOrder(bodies, gain, /*needsPartnersAtEnds=*/true);
    }

    void findModels(IndexPair bodies) {
        const std::vector<std::uint32_t> free = freeIn(newPoints(bodies), map_.origins_);
        if (free.empty())
            return;
        llvm::DenseMap<std::uint64_t, PointId> models;
        for (std::uint32_t index = oldPoints(bodies).begin; index < oldPoints(bodies).end; ++index)
            if (const std::uint64_t key = strictKey(map_.before_.points()[index]))
                models.try_emplace(key, index);
        for (const std::uint32_t index : free)
            if (!map_.models_[index])
                map_.models_[index] = models.lookup(strictKey(map_.after_.points()[index]));
    }

    SourceMap& map_;
    bool comparesSource_;
    llvm::MapVector<IndexPair, BodyPair> pairs_;
    /// For the trained revision and today's, by `BodyId`.
    std::array<std::vector<bool>, 2> hasPartner_;
};

SourceMap::SourceMap(std::pair<SourcePoints, SourcePoints> points)
    : before_(std::move(points.first)), after_(std::move(points.second)),
      successors_(before_.points().size()), origins_(after_.points().size()), models_(origins_.size()),
      donors_(after_.bodies().size()) {}

SourceMap::SourceMap(const Program& before, const Program& after, llvm::function_ref<Name(Name)> todaysName,
                     const Job& job)
    : SourceMap(pointsOfChangedCode(before, after, job)) {
    Linker(*this, hasSource(before) && hasSource(after)).link(todaysName);
}

std::vector<SourceTag> SourceMap::tagsOf(const Function& function, Revision revision) const {
    const bool isTrained = revision == Revision::Trained;
    const std::vector<PointId> points = (isTrained ? before_ : after_).pointsOf(function);
    std::vector<SourceTag> tags(points.size());
    // Callers come before the code that is inlined at them.
    std::vector<std::uint64_t> contexts(points.size());
    for (const auto [location, point, tag, context] :
         llvm::zip_equal(function.locations, points, tags, contexts)) {
        context = location.inlinedAt ? contexts[location.inlinedAt.index()] : 0;
        const Link link = point ? (isTrained ? successors_ : origins_)[point.index()] : Link();
        if (!link.other)
            continue;
        const PointId trained = isTrained ? point : link.other;
        context = mixHash(context, trained.index()) >> 1;
        tag = {trained, link.isUntouched, after_[isTrained ? link.other : point].copies == 1, context};
    }
    return tags;
}

bool SourceMap::hasTrained(const Scope& scope) const {
    return bool(before_.bodyOf(scope));
}

PointId SourceMap::pointAt(const Scope& scope, std::uint32_t line, std::uint32_t column,
                           Revision revision) const {
    if (revision == Revision::Today) {
        const PointId point = after_.find(after_.bodyOf(scope), line, column);
        return point ? origins_[point.index()].other : PointId();
    }
    const PointId point = before_.find(before_.bodyOf(scope), line, column);
    return point && successors_[point.index()].other ? point : PointId();
}

std::vector<PointId> SourceMap::modelsOf(const Function& function) const {
    std::vector<PointId> points = after_.pointsOf(function);
    for (PointId& point : points)
        point = point ? models_[point.index()] : PointId();
    return points;
}

std::vector<llvm::ArrayRef<Name>> SourceMap::donorsOf(const Scope& scope) const {
    std::vector<llvm::ArrayRef<Name>> names;
    if (const BodyId body = after_.bodyOf(scope))
        for (const BodyId donor : donors_[body.index()])
            names.emplace_back(before_[donor].names);
    return names;
}

} // namespace pgolens
