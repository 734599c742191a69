#pragma once

#include "core/diagnose/Diagnosis.h"
#include "core/support/Demangle.h"
#include "core/support/Format.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/FormatVariadic.h>

#include <map>

namespace pgolens {

using Functions = std::vector<FunctionId>;

/// The search for the causes of one match's losses. The first cause to explain a function keeps it.
class Inquiry {
public:
    Inquiry(const Recovery& recovery, const Program* baseline, const std::optional<PipelineFit>& pipeline);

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
    /// For people.
    std::string label(FunctionId id) const;
    /// "parse, scan and 3 more"
    std::string labels(llvm::ArrayRef<FunctionId> functions) const;
    std::uint64_t lossOf(llvm::ArrayRef<FunctionId> functions) const;
    /// The units that define the functions, each once, in the functions' order.
    std::vector<const Unit*> unitsOf(llvm::ArrayRef<FunctionId> functions) const;
    /// The unexplained functions that these units define, or that may have vanished from them.
    Functions unexplainedIn(llvm::ArrayRef<const Unit*> units) const;

    /// Adds a finding whose functions' loss is its weight, and is thereby explained.
    void explain(Diagnosis diagnosis);
    /// Adds a finding that leaves its functions' losses to other causes.
    void note(Diagnosis diagnosis) { findings_.push_back(std::move(diagnosis)); }
    /// Adds a finding beside which no other means anything.
    void conclude(Diagnosis diagnosis);

    bool isConcluded() const { return isConcluded_; }
    /// Costliest first.
    std::vector<Diagnosis> takeFindings();

private:
    llvm::DenseMap<std::uint64_t, const Proposal*> proposals_;
    Functions unexplained_;
    std::vector<Diagnosis> findings_;
    bool isConcluded_ = false;
};

/// "a, b, c and 4 more"
std::string listOf(llvm::ArrayRef<std::string> items);
std::string listOf(llvm::ArrayRef<const Unit*> units);

/// Whether the function is in the code, and its hash or checksum is not the profile's.
inline bool hasOtherShape(const FunctionMatch& function) {
    return function.mismatch == Mismatch::Hash || function.mismatch == Mismatch::CounterCount;
}

/// Orders groups of functions by their loss. Past the first few, all become one last group without a key,
/// which `rest` joins.
template <typename Key>
std::vector<std::pair<std::optional<Key>, Functions>>
leadingGroups(const Inquiry& inquiry, const std::map<Key, Functions>& groups, Functions rest = {}) {
    constexpr std::size_t mostGroups = 4;
    std::multimap<std::uint64_t, const std::pair<const Key, Functions>*, std::greater<>> byLoss;
    for (const auto& group : groups)
        byLoss.emplace(inquiry.lossOf(group.second), &group);
    std::vector<std::pair<std::optional<Key>, Functions>> leading;
    for (const auto& [loss, group] : byLoss) {
        if (leading.size() < mostGroups)
            leading.emplace_back(*group);
        else
            llvm::append_range(rest, group->second);
    }
    std::ranges::stable_sort(rest, std::greater(), [&](FunctionId id) { return inquiry.lossOf(id); });
    if (!rest.empty())
        leading.emplace_back(std::nullopt, std::move(rest));
    return leading;
}

} // namespace pgolens
