#include "core/program/Program.h"

#include <llvm/ADT/DenseSet.h>

namespace pgolens {
namespace {

template <typename Index>
llvm::ArrayRef<FunctionRef> lookUp(const Index& index, Name name) {
    const auto found = index.find(name);
    return found == index.end() ? llvm::ArrayRef<FunctionRef>() : found->second;
}

} // namespace

Program::Program(Stage stage, std::vector<std::shared_ptr<const Unit>> units,
                 std::vector<FailedUnit> failedUnits, std::vector<std::string> profileDigests)
    : stage_(stage), units_(std::move(units)), failedUnits_(std::move(failedUnits)),
      profileDigests_(std::move(profileDigests)) {
    llvm::DenseSet<const Definition*> seen;
    for (const std::shared_ptr<const Unit>& unit : units_) {
        places_.try_emplace(unit.get(), places_.size());
        for (const std::shared_ptr<const Definition>& definition : unit->functions.definitions())
            if (seen.insert(definition.get()).second)
                distinct_.push_back({unit.get(), definition.get()});
    }
    bySymbol_.reserve(distinct_.size());
    // Most functions have their symbol as their key. The others' keys, and those symbols, get lists of their
    // own.
    for (const FunctionRef& function : distinct_)
        if (const FunctionSummary& summary = function.summary(); summary.key != summary.name)
            for (const Name name : {summary.name, summary.key})
                byKey_.try_emplace(name);
    for (const FunctionRef& function : distinct_)
        if (!function.summary().olderKey.empty())
            byKey_.try_emplace(function.summary().olderKey);
    for (const std::shared_ptr<const Unit>& unit : units_)
        for (const std::shared_ptr<const Definition>& definition : unit->functions.definitions())
            index({unit.get(), definition.get()});
}

void Program::index(FunctionRef function) {
    const FunctionSummary& summary = function.summary();
    bySymbol_[summary.name].push_back(function);
    for (const Name key : {summary.key, summary.olderKey})
        if (const auto found = key.empty() ? byKey_.end() : byKey_.find(key); found != byKey_.end())
            found->second.push_back(function);
}

llvm::ArrayRef<FunctionRef> Program::functions() const {
    std::call_once(functionsListed_, [this] {
        for (const std::shared_ptr<const Unit>& unit : units_)
            for (const std::shared_ptr<const Definition>& definition : unit->functions.definitions())
                functions_.push_back({unit.get(), definition.get()});
    });
    return functions_;
}

llvm::ArrayRef<FunctionRef> Program::named(Name symbol) const {
    return lookUp(bySymbol_, symbol);
}

llvm::ArrayRef<FunctionRef> Program::withKey(Name key) const {
    return lookUp(byKey_.contains(key) ? byKey_ : bySymbol_, key);
}

FunctionRef Program::find(const Unit* unit, Name symbol) const {
    const llvm::ArrayRef<FunctionRef> copies = named(symbol);
    const std::size_t place = places_.lookup(unit);
    const FunctionRef* found = llvm::partition_point(
        copies, [&](const FunctionRef& copy) { return places_.lookup(copy.unit) < place; });
    return found != copies.end() && found->unit == unit ? *found : FunctionRef();
}

Name Program::nameOf(Guid guid) const {
    std::call_once(guidsIndexed_, [this] {
        const auto add = [this](Name name) { byGuid_.try_emplace(name.guid(), name); };
        for (const FunctionRef& function : distinct_) {
            add(function.summary().name);
            add(function.summary().key);
            add(function.summary().olderKey);
            for (const Scope& scope : function.definition->scopes())
                add(scope.function);
        }
        for (const std::shared_ptr<const Unit>& unit : units_) {
            std::ranges::for_each(unit->declarations, add);
            std::ranges::for_each(unit->vtables, add);
        }
    });
    const auto found = byGuid_.find(guid);
    return found == byGuid_.end() ? Name() : found->second;
}

} // namespace pgolens
