#pragma once

#include "core/fold/FoldGroup.h"

#include <llvm/ADT/SmallPtrSet.h>

namespace llvm {
class Function;
class GlobalValue;
class Module;
} // namespace llvm

namespace pgolens {

/// How one function gives up its code.
struct Retirement {
    llvm::Function* function = nullptr;
    FoldMethod method = FoldMethod::Erased;
    /// Its address does not matter, so every use of it moves to the shared code, and not only calls.
    bool yieldsAddress = false;
};

struct FoldPlan {
    /// The member that keeps its code. Null if the linker may replace each of them: the code then moves to a
    /// private function.
    llvm::Function* kept = nullptr;
    /// Members that cannot be folded are left out. Empty if there is nothing to gain.
    std::vector<Retirement> retirements;
};

/// Which identical functions may be erased, or become aliases or thunks, without a change in meaning.
class LinkageRules {
public:
    explicit LinkageRules(const llvm::Module& module);

    /// Changes nothing, and does not depend on the order of `twins`.
    FoldPlan plan(std::vector<llvm::Function*> twins) const;

private:
    std::optional<Retirement> retirementOf(llvm::Function& function, bool isBodyPrivate) const;

    /// In `llvm.used` or `llvm.compiler.used`: mentioned where LLVM cannot see it.
    llvm::SmallPtrSet<const llvm::GlobalValue*, 4> used_;
};

/// Moves the code of `function` to a new private function, and leaves `function` to be retired.
llvm::Function& moveCodeOut(llvm::Function& function);

/// Makes `body` do the function's work. Unless it becomes a thunk, the function is deleted.
void retire(const Retirement& retirement, llvm::Function& body);

} // namespace pgolens
