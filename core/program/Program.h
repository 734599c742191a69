#pragma once

#include "core/program/Unit.h"

#include <llvm/ADT/DenseMap.h>

#include <memory>
#include <mutex>
#include <unordered_map>

namespace pgolens {

/// One definition of a function. It is valid while its `Program` lives.
struct FunctionRef {
    const Unit* unit = nullptr;
    const Function* function = nullptr;

    explicit operator bool() const { return function != nullptr; }
    const Function* operator->() const { return function; }
    const Function& operator*() const { return *function; }
    bool operator==(const FunctionRef&) const = default;
};

struct FailedUnit {
    std::string name;
    /// Names the file and the cause.
    std::string error;
};

/// The facts of all given code at one stage.
class Program {
public:
    /// `profileDigests` name the profiles that snapshots of this code were saved for.
    Program(Stage stage, std::vector<std::shared_ptr<const Unit>> units,
            std::vector<FailedUnit> failedUnits = {}, std::vector<std::string> profileDigests = {});

    Stage stage() const { return stage_; }
    const std::vector<std::shared_ptr<const Unit>>& units() const { return units_; }
    const std::vector<FailedUnit>& failedUnits() const { return failedUnits_; }
    const std::vector<std::string>& profileDigests() const { return profileDigests_; }

    /// Every definition, in the order of the units.
    llvm::ArrayRef<FunctionRef> functions() const { return functions_; }
    /// The definitions of a symbol: one for each unit that has it.
    llvm::ArrayRef<FunctionRef> named(Name symbol) const;
    /// The definitions that have `key` as their name in instrumentation profiles, in either spelling.
    llvm::ArrayRef<FunctionRef> withKey(Name key) const;
    /// The symbol, key, declaration, inlined function or vtable with this GUID; empty if there is none.
    Name nameOf(Guid guid) const;

private:
    using Index = llvm::DenseMap<Name, llvm::SmallVector<FunctionRef, 1>>;

    Stage stage_;
    std::vector<std::shared_ptr<const Unit>> units_;
    std::vector<FailedUnit> failedUnits_;
    std::vector<std::string> profileDigests_;
    std::vector<FunctionRef> functions_;
    Index bySymbol_;
    Index byKey_;
    // Made on first use: hashing every name costs more than the rest of a cached run.
    mutable std::once_flag guidsIndexed_;
    mutable std::unordered_map<Guid, Name> byGuid_;
};

} // namespace pgolens
