#include "core/toolchain/Provenance.h"

#include "core/toolchain/SampleSetup.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace pgolens {
namespace {

std::string compilerOf(const llvm::Module& module) {
    if (const llvm::NamedMDNode* idents = module.getNamedMetadata("llvm.ident"))
        for (const llvm::MDNode* ident : idents->operands())
            return llvm::cast<llvm::MDString>(ident->getOperand(0))->getString().str();
    for (const llvm::DICompileUnit* unit : module.debug_compile_units())
        return unit->getProducer().str();
    return {};
}

bool isInstrumentation(const llvm::GlobalValue& symbol) {
    const llvm::StringRef name = symbol.getName();
    return name.starts_with("__profc_") || name.starts_with("__profn_") || name == "__memprof_init";
}

bool isAnnotated(const llvm::Function& function) {
    return function.getEntryCount().has_value();
}

/// Clang's front end does nothing with an argument but store it in a variable, and the first passes undo
/// that.
bool usesArgumentsDirectly(const llvm::Module& module) {
    std::size_t stored = 0;
    std::size_t direct = 0;
    for (const llvm::Function& function : module)
        for (const llvm::Argument& argument : function.args()) {
            // Aggregates in memory and booleans are used before they are stored, if at all.
            if (argument.use_empty() || argument.hasPointeeInMemoryValueAttr() ||
                argument.getType()->isIntegerTy(1))
                continue;
            const auto* store = llvm::dyn_cast<llvm::StoreInst>(*argument.user_begin());
            const bool isStored =
                argument.hasOneUse() && store && store->getValueOperand() == &argument &&
                llvm::isa<llvm::AllocaInst>(store->getPointerOperand()->stripInBoundsOffsets());
            ++(isStored ? stored : direct);
        }
    return direct > 2 * stored;
}

/// Only passes that run with the main inliner or after it infer `nosync` and mark tail calls, except in
/// thunks.
bool metMainInliner(const llvm::Function& function) {
    if (function.isDeclaration() || function.getName().starts_with("_ZT"))
        return false;
    return function.hasFnAttribute(llvm::Attribute::NoSync) ||
           llvm::any_of(llvm::instructions(function), [](const llvm::Instruction& instruction) {
               const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
               return call && call->getTailCallKind() == llvm::CallInst::TCK_Tail;
           });
}

bool isForO0(const llvm::Module& module) {
    const auto definitions = llvm::make_filter_range(
        module, [](const llvm::Function& function) { return !function.isDeclaration(); });
    return 2 * llvm::count_if(definitions, std::mem_fn(&llvm::Function::hasOptNone)) >
           std::distance(definitions.begin(), definitions.end());
}

IrState stateOf(const llvm::Module& module, bool isRust) {
    if (llvm::any_of(module.global_values(), isInstrumentation))
        return IrState::Instrumented;
    if (llvm::any_of(module, isAnnotated))
        return IrState::Annotated;
    // Only the global optimiser marks functions `local_unnamed_addr`.
    const bool metGlobalOptimizer = llvm::any_of(module, [](const llvm::Function& function) {
        return function.getUnnamedAddr() == llvm::GlobalValue::UnnamedAddr::Local;
    });
    if (!metGlobalOptimizer && !hasProbes(module) && (isRust || !usesArgumentsDirectly(module)))
        return isForO0(module) ? IrState::ForO0 : IrState::FrontEnd;
    return llvm::any_of(module, metMainInliner) ? IrState::Optimized : IrState::Simplified;
}

} // namespace

void describeProvenance(const llvm::Module& module, Unit& unit) {
    unit.name = Name(module.getSourceFileName());
    // `debug_compile_units` would skip a unit that only tracks locations.
    if (const llvm::NamedMDNode* units = module.getNamedMetadata("llvm.dbg.cu");
        units && units->getNumOperands() > 0)
        unit.directory = Name(llvm::cast<llvm::DICompileUnit>(units->getOperand(0))->getDirectory());
    unit.compiler = compilerOf(module);
    unit.compilerVersion = clangVersionIn(unit.compiler);
    unit.givenState = stateOf(module, llvm::StringRef(unit.compiler).contains("rustc version"));
}

unsigned clangVersionIn(llvm::StringRef text) {
    llvm::StringRef number = text.split("clang version ").second;
    unsigned version = 0;
    return number.consumeInteger(10, version) ? 0 : version;
}

} // namespace pgolens
