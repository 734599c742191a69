#pragma once

#include "core/support/Name.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/LLVMContext.h>

#include <set>

namespace pgolens {

/// For each function, those whose code was inlined into it, directly or with another's.
using InlinedFunctions = llvm::DenseMap<Name, std::set<Name>>;

/// While it lives, notes what the inliners do, by their own remarks. The context's messages go where they
/// did.
class InliningLog {
public:
    InliningLog(llvm::LLVMContext& context, InlinedFunctions& inlined);
    InliningLog(const InliningLog&) = delete;
    InliningLog& operator=(const InliningLog&) = delete;
    ~InliningLog();

private:
    llvm::LLVMContext& context_;
    std::unique_ptr<llvm::DiagnosticHandler> previous_;
};

} // namespace pgolens
