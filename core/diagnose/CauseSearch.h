#pragma once

#include "core/diagnose/Diagnosis.h"
#include "core/diagnose/TextComparison.h"
#include "core/support/Demangle.h"
#include "core/support/Format.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/FormatVariadic.h>

#include <map>
#include <optional>

namespace pgolens {

using Functions = std::vector<FunctionId>;

/// The search for the causes of one match's losses: what each cause looks at, and the findings so far. A
/// function's loss counts under the first cause that explains it.
class CauseSearch {
public:
    CauseSearch(const Recovery& recovery, const Program* baseline,
                const std::optional<PipelineFit>& pipeline);

    const Match& match;
    const Program* const baseline;
    const std::optional<PipelineFit>& pipeline;

    /// The functions that lose weight and have no cause yet, costliest first.
    const Functions& unexplained() const { return unexplained_; }
    Functions unexplained(llvm::function_ref<bool(const FunctionMatch&)> isWanted) const;
    /// Null for a function that loses nothing.
    const Proposal* proposalFor(FunctionId id) const { return proposals_.lookup(id.index()); }
    /// The function's name in training; empty if only its GUID is known.
    Name trainedName(FunctionId id) const;
    /// The function in the baseline; none without one.
    FunctionRef trainedCode(FunctionId id) const;
    /// Needs a baseline.
    const TextComparison& textComparison();
    /// The short name that findings show.
    std::string label(FunctionId id) const;
    /// "parse, scan and 3 more"
    std::string labels(llvm::ArrayRef<FunctionId> functions) const;
    std::uint64_t lossOf(llvm::ArrayRef<FunctionId> functions) const;
    /// Costliest first.
    void sortByLoss(Functions& functions) const;
    /// The units that define the functions, each once, in the functions' order.
    std::vector<const Unit*> unitsOf(llvm::ArrayRef<FunctionId> functions) const;
    /// The unexplained functions that these units define, or that may have vanished from them.
    Functions unexplainedIn(llvm::ArrayRef<const Unit*> units) const;

    /// Adds a finding that accounts for its functions' losses, so that no later cause is offered them.
    void explain(Diagnosis diagnosis);
    /// Adds a finding that leaves its functions' losses to other causes.
    void note(Diagnosis diagnosis) { findings_.push_back(std::move(diagnosis)); }
    /// Adds a finding that makes all further ones meaningless, and ends the search.
    void conclude(Diagnosis diagnosis);

    bool isConcluded() const { return isConcluded_; }
    /// Costliest first.
    std::vector<Diagnosis> takeFindings();

private:
    llvm::DenseMap<std::uint64_t, const Proposal*> proposals_;
    std::optional<TextComparison> textComparison_;
    Functions unexplained_;
    std::vector<Diagnosis> findings_;
    bool isConcluded_ = false;
};

/// "a, b, c and 4 more"
std::string listOf(llvm::ArrayRef<std::string> items);
std::string listOf(llvm::ArrayRef<const Unit*> units);

/// The functions of a table of weights, heaviest first.
Functions heaviestFirst(const std::map<FunctionId, std::uint64_t>& weights);

/// Whether the function is in the code, and its hash or checksum is not the profile's.
inline bool hasHashMismatch(const FunctionMatch& function) {
    return function.mismatch == Mismatch::Hash || function.mismatch == Mismatch::CounterCount;
}

/// Keeps a cause from flooding the report. Returns the few costliest groups, then one without a key that
/// holds the functions of all other groups and of `rest`.
template <typename Key>
std::vector<std::pair<std::optional<Key>, Functions>>
leadingGroups(const CauseSearch& search, const std::map<Key, Functions>& groups, Functions rest = {}) {
    constexpr std::size_t mostGroups = 4;
    std::multimap<std::uint64_t, const std::pair<const Key, Functions>*, std::greater<>> byLoss;
    for (const auto& group : groups)
        byLoss.emplace(search.lossOf(group.second), &group);
    std::vector<std::pair<std::optional<Key>, Functions>> leading;
    for (const auto& [loss, group] : byLoss) {
        if (leading.size() < mostGroups)
            leading.emplace_back(*group);
        else
            llvm::append_range(rest, group->second);
    }
    search.sortByLoss(rest);
    if (!rest.empty())
        leading.emplace_back(std::nullopt, std::move(rest));
    return leading;
}

} // namespace pgolens
