#include "core/infer/Observations.h"

#include "core/correspond/CodeKeys.h"
#include "core/infer/ErrorPaths.h"
#include "core/support/Format.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace pgolens {
namespace {

using Counts = llvm::SmallVector<std::optional<std::uint64_t>, 2>;

/// What tells one branch or select from the others at its point: its condition, else its rank among them.
std::array<std::uint64_t, 2> rolesOf(const BranchChoice& choice, const CodeKeys& keys,
                                     std::uint32_t instruction) {
    return {mixHash(choice.instruction.test(), choice.isSwitch ? 1 : 0),
            mixHash(keys.rankOf(instruction), choice.isSwitch ? 3 : 2)};
}

/// Without debug information, its condition is all that is known of a branch.
std::uint64_t bareKeyOf(const BranchChoice& choice) {
    return mixHash(choice.instruction.test(), choice.isSwitch ? 5 : 4);
}

std::uint64_t sumOf(llvm::ArrayRef<std::uint64_t> counts) {
    return std::accumulate(
        counts.begin(), counts.end(), std::uint64_t{0},
        [](std::uint64_t sum, std::uint64_t count) { return llvm::SaturatingAdd(sum, count); });
}

/// The two largest values are taken in LLVM's hash tables.
std::uint64_t slotOf(std::uint64_t key) {
    return key >> 1;
}

} // namespace

void Observations::add(const Lesson::Choice& observed) {
    const auto index = static_cast<std::uint32_t>(choices_.size());
    const bool hasRun = sumOf(observed.counts) > 0;
    for (const std::uint64_t key : observed.keys) {
        const auto [entry, isNew] = places_.try_emplace(
            slotOf(key), ChoicePlace{index, static_cast<std::uint32_t>(outcomes_.size())});
        if (isNew && index == choices_.size())
            choices_.push_back(observed.choice);
        if (isNew)
            llvm::append_range(outcomes_, observed.counts);
        if (isNew || !hasRun)
            continue;
        for (const auto [origin, count] :
             llvm::zip_equal(pairOutcomes(choices_[entry->second.choice], observed.choice), observed.counts))
            if (origin) {
                std::uint64_t& sum = outcomes_[entry->second.firstOutcome + *origin];
                sum = llvm::SaturatingAdd(sum, count);
            }
    }
}

std::optional<Observations::ObservedChoice> Observations::choiceAt(std::uint64_t key) const {
    const auto found = places_.find(slotOf(key));
    if (found == places_.end())
        return std::nullopt;
    const BranchChoice& choice = choices_[found->second.choice];
    return ObservedChoice{
        choice, llvm::ArrayRef(outcomes_).slice(found->second.firstOutcome, choice.outcomes.size())};
}

std::optional<std::uint64_t> Observations::countAt(std::uint64_t key) const {
    const auto found = counts_.find(slotOf(key));
    return found == counts_.end() ? std::nullopt : std::optional(found->second);
}

void Observations::learn(Lesson lesson) {
    for (const auto& [key, count] : lesson.counts) {
        std::uint64_t& sum = counts_[slotOf(key)];
        sum = llvm::SaturatingAdd(sum, count);
    }
    for (const Lesson::Choice& choice : lesson.choices)
        add(choice);
    for (auto& [key, seen] : lesson.values)
        if (ObservedValues& kept = values_[key]; seen.executions >= kept.executions)
            kept = std::move(seen);
}

bool Observations::canLearnFrom(const Definition& trained) const {
    const SourceMap* source = correspondence_.source();
    return !trained.summary().ownScope ||
           (source && llvm::any_of(trained.scopes(),
                                   [source](const Scope& scope) { return source->hasTrained(scope); }));
}

Observations::Lesson Observations::lessonOf(const Function& trained, const FlowCounts& counts,
                                            llvm::ArrayRef<const ValueSite*> values) const {
    Lesson lesson;
    const CodeKeys keys(trained, correspondence_, Revision::Trained);
    if (keys.empty() && (!trained.scopes.empty() || counts.entry == 0))
        return lesson;
    const auto addChoice = [&](std::uint32_t instruction, BranchChoice choice,
                               llvm::ArrayRef<std::uint64_t> outcomes) {
        Lesson::Choice observed = {std::move(choice), llvm::to_vector<2>(outcomes)};
        if (trained.scopes.empty())
            observed.keys.push_back(bareKeyOf(observed.choice));
        const std::array roles = rolesOf(observed.choice, keys, instruction);
        for (const CodeKey& key : keys.keysOf(instruction))
            for (const std::uint64_t role : roles)
                // That a copy never ran matters only to its own counts.
                if (key.scope != CodeKey::Scope::LikeCopies || sumOf(outcomes) > 0)
                    observed.keys.push_back(mixHash(key.value, role));
        if (!observed.keys.empty())
            lesson.choices.push_back(std::move(observed));
    };

    const std::vector<std::uint64_t> targets = keys.targets();
    for (const auto [block, count] : llvm::zip_equal(trained.blocks, counts.blocks)) {
        for (const std::uint32_t witness : keys.witnessesOf(block))
            for (const CodeKey& key : keys.keysOf(witness))
                if (key.scope != CodeKey::Scope::LikeCopies)
                    lesson.counts.emplace_back(key.value, count);
        if (decides(block))
            addChoice(block.instructions.end - 1, choiceOf(trained, block, targets),
                      llvm::ArrayRef(counts.edges).slice(block.edges.begin, block.edges.size()));
    }
    for (const auto [select, count] : llvm::zip_equal(trained.selects, counts.selects)) {
        const std::uint64_t all = counts.blocks[select.block.index()];
        addChoice(select.instruction, choiceOf(trained, select), {count, all - std::min(all, count)});
    }
    for (const auto [site, seen] : llvm::zip_equal(trained.sites, values))
        for (const CodeKey& key :
             seen && !seen->empty() ? keys.keysOf(site.instruction) : llvm::SmallVector<CodeKey, 8>())
            lesson.values.emplace_back(mixHash(key.value, static_cast<std::uint64_t>(site.kind)),
                                       ObservedValues{*seen, counts.blocks[site.block.index()]});
    return lesson;
}

/// Looks up the parts of one of today's functions.
class Observations::Recall {
public:
    struct Recalled {
        Counts counts;
        Basis basis = Basis::Model;
    };

    Recall(const Observations& observations, const Function& function)
        : observations_(observations), function_(function),
          keys_(function, observations.correspondence_, Revision::Today),
          hasSource_(hasSource(function) && observations.correspondence_.before().hasSource()) {
        if (const SourceMap* source = observations.correspondence_.source())
            models_ = source->modelsOf(function);
    }

    const CodeKeys& keys() const { return keys_; }

    /// The outcomes of the trained copies that are most like this one, and ran.
    std::optional<Recalled> sharesOf(const BranchChoice& choice, std::uint32_t instruction) const {
        for (const CodeKey& key : keys_.keysOf(instruction))
            if (std::optional<Recalled> found = find(key.value, choice, instruction);
                found && hasRun(found->counts))
                return found;
        const LocationId location = function_.instructions[instruction].location;
        std::optional<Recalled> found;
        if (const PointId model = location && !models_.empty() ? models_[location.index()] : PointId())
            found = find(CodeKeys::keyOf(model), choice, instruction, /*isSameStatement=*/true);
        else if (const auto bare =
                     function_.scopes.empty() ? observations_.choiceAt(bareKeyOf(choice)) : std::nullopt)
            found = Recalled{countsFor(*bare, choice)};
        return found && hasRun(found->counts) ? std::optional(Recalled{found->counts}) : std::nullopt;
    }

    /// The outcomes of the trained copies whose executions are now all this one's.
    std::optional<Recalled> countsOf(const BranchChoice& choice, std::uint32_t instruction) const {
        for (const std::uint64_t key : ownKeysOf(instruction))
            if (std::optional<Recalled> found = find(key, choice, instruction);
                found && found->basis != Basis::Model)
                return found;
        return std::nullopt;
    }

    std::optional<std::uint64_t> countOf(const Block& block) const {
        std::optional<std::uint64_t> count;
        for (const std::uint32_t witness : keys_.witnessesOf(block))
            for (const std::uint64_t key : ownKeysOf(witness))
                if (const std::optional<std::uint64_t> found = observations_.countAt(key)) {
                    count = std::max(count.value_or(0), *found);
                    break;
                }
        return count;
    }

    /// The count of all trained copies together, which is good for ratios alone.
    std::optional<std::uint64_t> relativeCountOf(const Block& block) const {
        for (const std::uint32_t witness : keys_.witnessesOf(block))
            if (const auto found = observations_.countAt(CodeKeys::keyOf(keys_.tagOf(witness).point)))
                return found;
        return std::nullopt;
    }

private:
    static bool hasRun(const Counts& counts) {
        return llvm::any_of(counts, [](std::optional<std::uint64_t> count) { return count > 0; });
    }

    static Counts countsFor(const ObservedChoice& observed, const BranchChoice& choice) {
        Counts counts;
        const std::vector<std::optional<std::uint32_t>> origins = pairOutcomes(observed.choice, choice);
        for (const std::optional<std::uint32_t> origin : origins)
            counts.push_back(origin ? std::optional(observed.counts[*origin]) : std::nullopt);
        for (const std::uint32_t old : casesNowInDefault(observed.choice, origins))
            counts.front() = llvm::SaturatingAdd(counts.front().value_or(0), observed.counts[old]);
        return counts;
    }

    llvm::SmallVector<std::uint64_t, 1> ownKeysOf(std::uint32_t instruction) const {
        const llvm::SmallVector<CodeKey, 8> keys = keys_.keysOf(instruction);
        if (keys.empty())
            return {};
        return {keys_.tagOf(instruction).isOnlyCopy ? keys.back().value : keys.front().value};
    }

    std::optional<Recalled> find(std::uint64_t key, const BranchChoice& choice, std::uint32_t instruction,
                                 bool isSameStatement = false) const {
        const bool isUntouched = isSameStatement || keys_.tagOf(instruction).isUntouched;
        const auto [condition, rank] = rolesOf(choice, keys_, instruction);
        if (const auto found = observations_.choiceAt(mixHash(key, condition)))
            return Recalled{countsFor(*found, choice), isUntouched ? Basis::SameSource : Basis::SameCode};
        // An inlined copy has other operands than its original, so its condition looks different.
        const auto found = observations_.choiceAt(mixHash(key, rank));
        if (!found || (hasSource_ && !isUntouched && !choice.isSwitch))
            return std::nullopt;
        const bool isSameShape = found->choice.instruction.shape == choice.instruction.shape;
        return Recalled{countsFor(*found, choice), isUntouched   ? Basis::SameSource
                                                   : isSameShape ? Basis::SameCode
                                                                 : Basis::Model};
    }

    const Observations& observations_;
    const Function& function_;
    CodeKeys keys_;
    bool hasSource_;
    /// By `LocationId`.
    std::vector<PointId> models_;
};

void Observations::recallFlow(const Function& function, FlowEvidence& evidence) const {
    const Recall recall(*this, function);
    const std::vector<std::uint64_t> targets = recall.keys().targets();
    std::vector<unsigned> predecessors(function.blocks.size());
    for (const Edge& edge : function.edges)
        if (edge.to)
            ++predecessors[edge.to.index()];
    // What is an ordinary outcome for other copies may be fatal for this one, as before `unwrap`.
    const std::vector<bool> isDoomed = findDoomedBlocks(function, [&](BlockId end) {
        return evidence.known.blocks[end.index()] > 0 || recall.relativeCountOf(function[end]) > 0;
    });
    const auto takeFromCopies = [&](BlockId block, Counts counts, Basis basis) {
        for (const auto [edge, taken] : llvm::zip_equal(function.edgesOf(function[block]), counts))
            if (taken && isDoomed[edge.to.index()] && !isDoomed[block.index()])
                taken = 0;
        evidence.setOutcomes(function, block, counts, basis);
    };

    for (const auto [index, block, own, count] :
         llvm::enumerate(function.blocks, evidence.blocks, evidence.known.blocks)) {
        const bool isOpen = decides(block) && own.basis < Basis::TopUp;
        const BranchChoice choice = isOpen ? choiceOf(function, block, targets) : BranchChoice();
        const std::uint32_t terminator = block.instructions.end - 1;
        const bool hasOwnCounts = evidence.known.edges[block.edges.begin].has_value();
        if (const auto moved = isOpen && !hasOwnCounts ? recall.countsOf(choice, terminator) : std::nullopt)
            evidence.setOutcomes(function, BlockId(index), moved->counts, moved->basis, Firmness::Borrowed);
        if (const std::optional<std::uint64_t> moved = count ? std::nullopt : recall.countOf(block)) {
            count = moved;
            own.firmness = Firmness::Borrowed;
        }
        if (!isOpen || own.basis >= Basis::TopUp)
            continue;
        if (auto copies = recall.sharesOf(choice, terminator)) {
            takeFromCopies(BlockId(index), std::move(copies->counts), copies->basis);
            continue;
        }
        // The condition was edited, but other copies still tell how often the code on one side ran.
        const std::uint64_t all = count || choice.isSwitch ? 0 : recall.relativeCountOf(block).value_or(0);
        for (const auto [slot, edge] : llvm::enumerate(function.edgesOf(block)))
            if (const auto side = all > 0 && predecessors[edge.to.index()] == 1
                                      ? recall.relativeCountOf(function[edge.to])
                                      : std::nullopt;
                side && *side <= all && block.edges.size() == 2)
                takeFromCopies(BlockId(index),
                               slot == 0 ? Counts{side, all - *side} : Counts{all - *side, side},
                               Basis::Model);
    }
}

std::vector<std::optional<double>> Observations::recallSelects(const Function& function) const {
    std::vector<std::optional<double>> shares(function.selects.size());
    if (shares.empty())
        return shares;
    const Recall recall(*this, function);
    for (const auto [select, share] : llvm::zip_equal(function.selects, shares))
        if (const auto found = recall.sharesOf(choiceOf(function, select), select.instruction)) {
            const std::uint64_t taken = found->counts.front().value_or(0);
            share = shareOf(taken, llvm::SaturatingAdd(taken, found->counts.back().value_or(0)));
        }
    return shares;
}

std::vector<const ObservedValues*> Observations::recallValues(const Function& function) const {
    std::vector<const ObservedValues*> values(function.sites.size());
    if (values_.empty())
        return values;
    const CodeKeys keys(function, correspondence_, Revision::Today);
    for (const auto [site, observed] : llvm::zip_equal(function.sites, values))
        for (const CodeKey& key : keys.keysOf(site.instruction))
            if (const auto found = values_.find(mixHash(key.value, static_cast<std::uint64_t>(site.kind)));
                !observed && found != values_.end())
                observed = &found->second;
    return values;
}

} // namespace pgolens
