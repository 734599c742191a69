#include "core/program/Program.h"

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
    for (const std::shared_ptr<const Unit>& unit : units_)
        for (const Function& function : unit->functions)
            functions_.push_back({unit.get(), &function});
    // Most of the other definitions repeat a name.
    const std::size_t leastNames = llvm::count_if(
        functions_, [](const FunctionRef& function) { return function->linkage == Linkage::External; });
    bySymbol_.reserve(leastNames);
    byKey_.reserve(leastNames);
    for (const FunctionRef& function : functions_) {
        bySymbol_[function->name].push_back(function);
        byKey_[function->key].push_back(function);
        if (!function->olderKey.empty())
            byKey_[function->olderKey].push_back(function);
    }
}

llvm::ArrayRef<FunctionRef> Program::named(Name symbol) const {
    return lookUp(bySymbol_, symbol);
}

llvm::ArrayRef<FunctionRef> Program::withKey(Name key) const {
    return lookUp(byKey_, key);
}

Name Program::nameOf(Guid guid) const {
    std::call_once(guidsIndexed_, [this] {
        const auto add = [this](Name name) { byGuid_.try_emplace(name.guid(), name); };
        for (const FunctionRef& function : functions_) {
            add(function->name);
            add(function->key);
            add(function->olderKey);
            for (const Scope& scope : function->scopes)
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
