#include "core/extract/Sites.h"

#include "core/toolchain/LlvmOptions.h"

#include <llvm/Analysis/IndirectCallVisitor.h>
#include <llvm/IR/IntrinsicInst.h>

namespace pgolens {
namespace {

llvm::StringRef operationOf(const llvm::MemIntrinsic& intrinsic) {
    if (llvm::isa<llvm::MemSetInst>(intrinsic))
        return "memset";
    return llvm::isa<llvm::MemMoveInst>(intrinsic) ? "memmove" : "memcpy";
}

bool comparesVariableSize(const llvm::CallBase& call, const llvm::TargetLibraryInfo& library) {
    llvm::LibFunc function{};
    return llvm::isa<llvm::CallInst>(call) && library.getLibFunc(call, function) &&
           (function == llvm::LibFunc_memcmp || function == llvm::LibFunc_bcmp) &&
           !llvm::isa<llvm::ConstantInt>(call.getArgOperand(2));
}

} // namespace

SiteFinder::SiteFinder()
    : profilesComparisons_(llvmFlag("pgo-memop-optimize-memcmp-bcmp")),
      matchesHintedNew_(llvmFlag("memprof-match-hot-cold-new")) {}

void SiteFinder::add(llvm::CallBase& call, const llvm::TargetLibraryInfo& library, const Site& place,
                     std::vector<Site>& sites) const {
    const auto addSite = [&](SiteKind kind, llvm::StringRef callee = {}) -> Site& {
        Site& site = sites.emplace_back(place);
        site.kind = kind;
        site.callee = Name(callee);
        return site;
    };
    if (llvm::isa<llvm::IntrinsicInst>(call)) {
        const auto* memory = llvm::dyn_cast<llvm::MemIntrinsic>(&call);
        if (memory && !llvm::isa<llvm::ConstantInt>(memory->getLength()))
            addSite(SiteKind::MemOp, operationOf(*memory));
    } else if (call.isIndirectCall()) {
        addSite(SiteKind::IndirectCall);
        if (llvm::PGOIndirectCallVisitor::tryGetVTableInstruction(&call))
            addSite(SiteKind::VTable);
    } else if (const llvm::Function* callee = call.getCalledFunction()) {
        addSite(SiteKind::Call, callee->getName()).isAllocation = isAllocator(*callee, library);
        if (profilesComparisons_ && comparesVariableSize(call, library))
            addSite(SiteKind::MemOp, callee->getName());
    } else {
        addSite(SiteKind::Call).hiddenCallee =
            Name(call.getCalledOperand()->stripPointerCastsAndAliases()->getName());
    }
}

bool SiteFinder::isAllocator(const llvm::Function& callee, const llvm::TargetLibraryInfo& library) const {
    const llvm::StringRef name = callee.getName();
    const bool isNew =
        name.starts_with("_Znwm") || name.starts_with("_Znam") || name.starts_with("__size_returning_new");
    llvm::LibFunc ignored{};
    return isNew && library.getLibFunc(callee, ignored) && (matchesHintedNew_ || !name.contains("hot_cold"));
}

} // namespace pgolens
