#pragma once

#include "core/program/Function.h"

#include <llvm/ADT/iterator.h>

#include <memory>

namespace pgolens {

/// The definitions of one unit. C++ repeats an inline function in every unit that uses it, so equal ones are
/// one object in all lists. A function's address therefore does not tell its unit; a `FunctionRef` does.
class FunctionList {
    using Storage = std::vector<std::shared_ptr<const Function>>;

public:
    using Iterator = llvm::pointee_iterator<Storage::const_iterator>;

    FunctionList() = default;
    explicit FunctionList(std::vector<Function> functions);

    Iterator begin() const { return {functions_.begin()}; }
    Iterator end() const { return {functions_.end()}; }
    std::size_t size() const { return functions_.size(); }
    bool empty() const { return functions_.empty(); }
    const Function& operator[](std::size_t index) const { return *functions_[index]; }

    /// Changes each function for this list alone.
    void edit(llvm::function_ref<void(Function&)> change);

private:
    Storage functions_;
};

} // namespace pgolens
