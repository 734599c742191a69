#pragma once

#include "core/program/Program.h"

#include <llvm/ADT/DenseMap.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace pgolens {

/// The definition that a direct call reaches; none if the program lacks it.
FunctionRef calleeOf(const Program& program, FunctionRef caller, const Site& site);

/// `functions` with all that they call, each before its callees except in recursion. One for each key and
/// hash.
std::vector<FunctionRef> callersFirst(const Program& program, llvm::ArrayRef<FunctionRef> functions);

/// What training says about how often each of today's functions is entered.
class CallCounts {
public:
    explicit CallCounts(const Program& program) : program_(program) {}

    FunctionRef calleeOf(FunctionRef caller, const Site& site) const {
        return pgolens::calleeOf(program_, caller, site);
    }

    /// The entry count of its trained version; none for a new function.
    std::optional<std::uint64_t> trainedEntriesOf(const FunctionHead& function) const;
    void addTrainedEntries(const FunctionHead& function, std::uint64_t entries);
    /// For a count that takes a function's body to work out, and that may never be asked for.
    void addTrainedEntries(const FunctionHead& function, std::function<std::uint64_t()> entries);
    bool isTrained(const FunctionHead& function) const { return trained_.contains(function.key); }

    /// How often a new function must be entered for the trained code that has moved into it to run as it did.
    std::uint64_t inheritedEntriesOf(const FunctionHead& function) const {
        return inherited_.lookup(function.key);
    }
    void setInheritedEntries(const FunctionHead& function, std::uint64_t entries) {
        inherited_[function.key] = entries;
    }
    /// The same, shared among its calls in `callers`.
    std::uint64_t inheritedByEachCall(const FunctionHead& function) const;
    bool hasCallSites(const FunctionHead& function) const { return callSites_.contains(function.key); }
    void countCallsIn(llvm::ArrayRef<FunctionRef> callers);

private:
    struct Trained {
        std::uint64_t entries = 0;
        std::vector<std::function<std::uint64_t()>> pending;
    };

    const Program& program_;
    /// By `Function::key`.
    llvm::DenseMap<Name, Trained> trained_;
    llvm::DenseMap<Name, std::uint64_t> inherited_;
    llvm::DenseMap<Name, std::uint32_t> callSites_;
};

} // namespace pgolens
