#include "core/diagnose/CauseSearch.h"

#include "core/diagnose/NameChange.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include <cassert>

namespace pgolens {
namespace {

/// More names than this make a sentence hard to read.
constexpr std::size_t mostListed = 3;

std::string listFirst(std::size_t count, llvm::function_ref<std::string(std::size_t)> item) {
    std::string text;
    for (std::size_t index = 0; index < std::min(count, mostListed); ++index)
        text += (index == 0 ? "" : index + 1 == count ? " and " : ", ") + item(index);
    return count > mostListed ? text + " and " + formatCount(count - mostListed) + " more" : text;
}

} // namespace

CauseSearch::CauseSearch(const Recovery& recovery, const Program* trained,
                         const std::optional<PipelineFit>& fit)
    : match(*recovery.match), baseline(trained), pipeline(fit) {
    for (const Proposal& proposal : recovery.proposals)
        proposals_.try_emplace(proposal.function.index(), &proposal);
    // A matched function can lose samples too, such as those of its prologue, with nothing to be done.
    for (const auto [index, function] : llvm::enumerate(match.functions))
        if (function->state != State::Matched && function->weights.lost() > 0)
            unexplained_.emplace_back(index);
    sortByLoss(unexplained_);
}

Functions CauseSearch::unexplained(llvm::function_ref<bool(const FunctionMatch&)> isWanted) const {
    Functions functions;
    llvm::copy_if(unexplained_, std::back_inserter(functions),
                  [&](FunctionId id) { return isWanted(match[id]); });
    return functions;
}

Name CauseSearch::trainedName(FunctionId id) const {
    const Proposal* proposal = proposalFor(id);
    return proposal ? oldNameOf(*proposal, match) : match[id].name;
}

FunctionRef CauseSearch::trainedCode(FunctionId id) const {
    if (const Proposal* proposal = proposalFor(id); proposal && proposal->before)
        return proposal->before;
    const llvm::ArrayRef<FunctionRef> copies =
        baseline ? baseline->withKey(match[id].name) : llvm::ArrayRef<FunctionRef>();
    return copies.size() == 1 ? copies.front() : FunctionRef();
}

const TextComparison& CauseSearch::textComparison() {
    assert(baseline && match.program);
    if (!textComparison_)
        textComparison_.emplace(*baseline, *match.program);
    return *textComparison_;
}

std::string CauseSearch::label(FunctionId id) const {
    const Name name = trainedName(id);
    return name.empty() ? labelOf(name, match[id].guid) : foldedName(name.text());
}

std::string CauseSearch::labels(llvm::ArrayRef<FunctionId> functions) const {
    return listFirst(functions.size(), [&](std::size_t index) { return label(functions[index]); });
}

std::uint64_t CauseSearch::lossOf(llvm::ArrayRef<FunctionId> functions) const {
    std::uint64_t loss = 0;
    for (const FunctionId id : functions)
        loss = llvm::SaturatingAdd(loss, match[id].weights.lost());
    return loss;
}

void CauseSearch::sortByLoss(Functions& functions) const {
    std::ranges::stable_sort(functions, std::greater(), [this](FunctionId id) { return lossOf(id); });
}

std::vector<const Unit*> CauseSearch::unitsOf(llvm::ArrayRef<FunctionId> functions) const {
    llvm::SetVector<const Unit*, std::vector<const Unit*>> units;
    for (const FunctionId id : functions)
        if (match[id].code)
            units.insert(match[id].code.unit);
    return units.takeVector();
}

Functions CauseSearch::unexplainedIn(llvm::ArrayRef<const Unit*> units) const {
    if (units.empty())
        return {};
    const llvm::DenseSet<const Unit*> wanted(llvm::from_range, units);
    llvm::StringSet<> files;
    for (const Unit* unit : units)
        files.insert(unit->name.text());
    const bool isAllCode = wanted.size() == match.program->units().size();
    return unexplained([&](const FunctionMatch& function) {
        if (function.code)
            return wanted.contains(function.code.unit);
        return files.contains(splitKey(function.name.text()).file) ||
               (isAllCode && function.absence != Absence::NotGiven);
    });
}

void CauseSearch::explain(Diagnosis diagnosis) {
    llvm::DenseSet<std::uint64_t> explained;
    for (const FunctionId id : diagnosis.functions)
        explained.insert(id.index());
    std::erase_if(unexplained_, [&](FunctionId id) { return explained.contains(id.index()); });
    diagnosis.weight = std::max(diagnosis.weight, lossOf(diagnosis.functions));
    note(std::move(diagnosis));
}

void CauseSearch::conclude(Diagnosis diagnosis) {
    explain(std::move(diagnosis));
    isConcluded_ = true;
}

std::vector<Diagnosis> CauseSearch::takeFindings() {
    std::ranges::stable_sort(findings_, std::greater(), &Diagnosis::weight);
    return std::move(findings_);
}

Functions heaviestFirst(const std::map<FunctionId, std::uint64_t>& weights) {
    Functions functions;
    llvm::append_range(functions, llvm::make_first_range(weights));
    std::ranges::stable_sort(functions, std::greater(), [&weights](FunctionId id) { return weights.at(id); });
    return functions;
}

std::string listOf(llvm::ArrayRef<std::string> items) {
    return listFirst(items.size(), [items](std::size_t index) { return items[index]; });
}

std::string listOf(llvm::ArrayRef<const Unit*> units) {
    return listFirst(units.size(), [units](std::size_t index) { return units[index]->name.str(); });
}

} // namespace pgolens
