#pragma once

#include "core/program/Unit.h"

#include <llvm/ADT/DenseMap.h>

#include <memory>
#include <mutex>
#include <unordered_map>

namespace pgolens {

/// One unit's copy of a function. It is valid while its `Program` lives. `->` and `*` decode its body.
struct FunctionRef {
    const Unit* unit = nullptr;
    const Definition* definition = nullptr;

    explicit operator bool() const { return definition != nullptr; }
    const FunctionSummary& summary() const { return definition->summary(); }
    const Function* operator->() const { return &definition->function(); }
    const Function& operator*() const { return definition->function(); }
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
    llvm::ArrayRef<FunctionRef> functions() const;
    /// Of equal ones, only the first.
    llvm::ArrayRef<FunctionRef> distinct() const { return distinct_; }
    /// The definitions of a symbol: one for each unit that has it.
    llvm::ArrayRef<FunctionRef> named(Name symbol) const;
    /// The definitions that have `key` as their name in instrumentation profiles, in either spelling.
    llvm::ArrayRef<FunctionRef> withKey(Name key) const;
    /// None if that unit does not define the symbol.
    FunctionRef find(const Unit* unit, Name symbol) const;
    /// The symbol, key, declaration, inlined function or vtable with this GUID; empty if there is none.
    Name nameOf(Guid guid) const;

private:
    using Index = llvm::DenseMap<Name, llvm::SmallVector<FunctionRef, 1>>;
    void index(FunctionRef function);

    Stage stage_;
    std::vector<std::shared_ptr<const Unit>> units_;
    std::vector<FailedUnit> failedUnits_;
    std::vector<std::string> profileDigests_;
    llvm::DenseMap<const Unit*, std::size_t> places_;
    std::vector<FunctionRef> distinct_;
    Index bySymbol_;
    Index byKey_;
    mutable std::once_flag functionsListed_;
    mutable std::vector<FunctionRef> functions_;
    // Made on first use: hashing every name costs more than the rest of a cached run.
    mutable std::once_flag guidsIndexed_;
    mutable std::unordered_map<Guid, Name> byGuid_;
};

} // namespace pgolens
