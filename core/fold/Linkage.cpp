#include "core/fold/Linkage.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace pgolens {
namespace {

using llvm::Function;
using llvm::GlobalValue;

/// Whether other functions may rely on this definition. The linker may swap an ODR function for another
/// unit's copy, which could be a thunk back to them, and may drop a comdat.
bool canHoldSharedCode(const Function& function) {
    return !function.isInterposable() && !function.hasWeakODRLinkage() && !function.hasLinkOnceODRLinkage() &&
           !function.hasComdat();
}

bool isCall(const llvm::Use& use) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
    return call && call->isCallee(&use);
}

/// A comdat must stay whole, since other units may be linked against this copy of it.
bool canErase(const Function& function) {
    return function.isDiscardableIfUnused() && (!function.hasComdat() || function.hasLocalLinkage() ||
                                                function.getComdat()->getUsers().size() == 1);
}

/// An alias lives in its target's section, so it cannot be in a comdat. Only ELF takes aliases of any
/// linkage.
bool canAlias(const Function& function) {
    return function.hasGlobalUnnamedAddr() && !function.hasComdat() &&
           function.getParent()->getTargetTriple().isOSBinFormatELF() &&
           llvm::none_of(function.users(), llvm::IsaPred<llvm::GlobalAlias, llvm::GlobalIFunc>);
}

/// A call and a return.
constexpr std::uint64_t thunkSize = 2;

bool canThunk(const Function& function) {
    const llvm::AttributeList attributes = function.getAttributes();
    return function.getInstructionCount() > thunkSize && !function.isVarArg() &&
           llvm::isCallableCC(function.getCallingConv()) &&
           !attributes.hasAttrSomewhere(llvm::Attribute::InAlloca) &&
           !attributes.hasAttrSomewhere(llvm::Attribute::Preallocated);
}

llvm::DebugLoc startOf(const Function& function) {
    llvm::DISubprogram* scope = function.getSubprogram();
    return scope ? llvm::DILocation::get(function.getContext(), scope->getScopeLine(), 0, scope) : nullptr;
}

void redirectCalls(Function& from, Function& to) {
    for (llvm::Use& use : llvm::make_early_inc_range(from.uses())) {
        if (!isCall(use))
            continue;
        use.set(&to);
        // The verifier wants a location on a call between functions with debug information.
        auto* call = llvm::cast<llvm::CallBase>(use.getUser());
        if (!call->getDebugLoc())
            call->setDebugLoc(startOf(*call->getFunction()));
    }
}

void replaceByAlias(Function& function, Function& body) {
    llvm::GlobalAlias* alias =
        llvm::GlobalAlias::create(function.getFunctionType(), function.getAddressSpace(),
                                  function.getLinkage(), "", &body, body.getParent());
    alias->takeName(&function);
    alias->setVisibility(function.getVisibility());
    alias->setDSOLocal(function.isDSOLocal());
    alias->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
    function.replaceAllUsesWith(alias);
    function.eraseFromParent();
}

void turnIntoThunk(Function& function, Function& body) {
    // Not `deleteBody`, which also takes the linkage and the metadata.
    for (llvm::BasicBlock& block : function)
        block.dropAllReferences();
    function.erase(function.begin(), function.end());

    llvm::IRBuilder<> builder(llvm::BasicBlock::Create(function.getContext(), "", &function));
    builder.SetCurrentDebugLocation(startOf(function));
    // The comparator lets types differ that are passed alike, such as a pointer and an integer.
    llvm::SmallVector<llvm::Value*> arguments;
    for (auto [own, wanted] : llvm::zip_equal(function.args(), body.args()))
        arguments.push_back(builder.CreateAggregateCast(&own, wanted.getType()));
    llvm::CallInst* call = builder.CreateCall(&body, arguments);
    call->setCallingConv(body.getCallingConv());
    call->setAttributes(body.getAttributes().removeFnAttributes(body.getContext()));
    call->setTailCallKind(body.getCallingConv() == llvm::CallingConv::SwiftTail ? llvm::CallInst::TCK_MustTail
                                                                                : llvm::CallInst::TCK_Tail);
    if (function.getReturnType()->isVoidTy())
        builder.CreateRetVoid();
    else
        builder.CreateRet(builder.CreateAggregateCast(call, function.getReturnType()));
}

} // namespace

LinkageRules::LinkageRules(const llvm::Module& module) {
    llvm::SmallVector<GlobalValue*> used;
    llvm::collectUsedGlobalVariables(module, used, /*CompilerUsed=*/false);
    llvm::collectUsedGlobalVariables(module, used, /*CompilerUsed=*/true);
    used_.insert_range(used);
}

FoldPlan LinkageRules::plan(std::vector<Function*> twins) const {
    // A local function may vanish and a visible one must stay, so the visible one keeps the code.
    std::ranges::stable_sort(twins, {}, [](const Function* twin) {
        return std::tuple(!canHoldSharedCode(*twin), twin->hasLocalLinkage(), twin->getName());
    });
    FoldPlan plan{.kept = canHoldSharedCode(*twins.front()) ? twins.front() : nullptr};
    for (Function* twin : twins)
        if (twin != plan.kept)
            if (const std::optional<Retirement> retirement = retirementOf(*twin, !plan.kept))
                plan.retirements.push_back(*retirement);
    // Private shared code is one more copy, for which the others have to make up.
    const std::uint64_t size = twins.front()->getInstructionCount();
    const std::uint64_t thunks = std::ranges::count(plan.retirements, FoldMethod::Thunk, &Retirement::method);
    if (!plan.kept && plan.retirements.size() * size <= size + thunks * thunkSize)
        plan.retirements.clear();
    return plan;
}

std::optional<Retirement> LinkageRules::retirementOf(Function& function, bool isBodyPrivate) const {
    function.removeDeadConstantUsers();
    const bool yieldsAddress = !isBodyPrivate && !function.isInterposable() &&
                               function.hasGlobalUnnamedAddr() && !used_.contains(&function);
    const bool losesAllUses = yieldsAddress || function.use_empty() ||
                              (!function.isInterposable() && llvm::all_of(function.uses(), isCall));
    if (losesAllUses && canErase(function))
        return Retirement{&function, FoldMethod::Erased, yieldsAddress};
    if (canAlias(function))
        return Retirement{&function, FoldMethod::Alias, yieldsAddress};
    if (canThunk(function))
        return Retirement{&function, FoldMethod::Thunk, yieldsAddress};
    return std::nullopt;
}

Function& moveCodeOut(Function& function) {
    Function* body = Function::Create(function.getFunctionType(), function.getLinkage(),
                                      function.getAddressSpace(), function.getName() + ".folded");
    function.getParent()->getFunctionList().insert(function.getIterator(), body);
    body->copyAttributesFrom(&function);
    body->setLinkage(GlobalValue::PrivateLinkage);
    body->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
    body->stealArgumentListFrom(function);
    body->splice(body->end(), &function);
    body->setSubprogram(function.getSubprogram());
    function.setSubprogram(nullptr);
    return *body;
}

void retire(const Retirement& retirement, Function& body) {
    Function& function = *retirement.function;
    if (function.getAlign().valueOrOne() > body.getAlign().valueOrOne())
        body.setAlignment(function.getAlign());
    if (!function.isInterposable())
        redirectCalls(function, body);
    if (retirement.yieldsAddress)
        function.replaceAllUsesWith(&body);

    if (retirement.method == FoldMethod::Thunk)
        turnIntoThunk(function, body);
    else if (retirement.method == FoldMethod::Alias)
        replaceByAlias(function, body);
    else
        function.eraseFromParent();
}

} // namespace pgolens
