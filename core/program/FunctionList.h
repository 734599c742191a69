#pragma once

#include "core/program/Definition.h"

#include <llvm/ADT/STLExtras.h>

#include <memory>

namespace pgolens {

/// The definitions of one unit. Units share them, so a function's address does not tell its unit; a
/// `FunctionRef` does. Going through the list decodes the bodies, and going through `summaries` does not.
class FunctionList {
    using Entry = std::shared_ptr<const Definition>;
    static const Function& functionOf(const Entry& entry) { return entry->function(); }
    static const FunctionSummary& summaryOf(const Entry& entry) { return entry->summary(); }

public:
    using Definitions = std::vector<Entry>;
    using Iterator = llvm::mapped_iterator<Definitions::const_iterator, const Function& (*)(const Entry&)>;

    FunctionList() = default;
    explicit FunctionList(std::vector<Function> functions);
    static FunctionList of(Definitions definitions);

    Iterator begin() const { return {definitions_.begin(), functionOf}; }
    Iterator end() const { return {definitions_.end(), functionOf}; }
    std::size_t size() const { return definitions_.size(); }
    bool empty() const { return definitions_.empty(); }
    const Function& operator[](std::size_t index) const { return definitions_[index]->function(); }
    const Definitions& definitions() const { return definitions_; }
    auto summaries() const { return llvm::map_range(definitions_, &summaryOf); }

    /// Changes each function for this list alone.
    void edit(llvm::function_ref<void(Function&)> change);

private:
    Definitions definitions_;
};

} // namespace pgolens
