#include "app/plugin/LiveFacts.h"

#include "core/extract/ExtractUnit.h"
#include "core/program/Snapshot.h"
#include "core/support/Files.h"
#include "core/toolchain/LlvmOptions.h"
#include "core/toolchain/ThinLink.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/ProfileData/InstrProfReader.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace pgolens {
namespace {

bool branchesIndirectly(const llvm::Function& function) {
    return llvm::any_of(function, [](const llvm::BasicBlock& block) {
        return llvm::isa<llvm::IndirectBrInst>(block.getTerminator());
    });
}

/// See `Replay::findCounters` and `Replay::prepareBlocks`.
bool isChangedByExtraction(const llvm::Module& module, Stage stage) {
    return stage == Stage::FrontEnd || stage == Stage::CsInstr ||
           (stage == Stage::Instr && llvm::any_of(module, branchesIndirectly));
}

/// The compiler's estimates, and so the places of counters, can depend on the order of a block's
/// predecessors.
void copyOrderOfPredecessors(const llvm::BasicBlock& block, const llvm::ValueToValueMapTy& copies) {
    llvm::SmallDenseMap<const llvm::Use*, unsigned, 8> places;
    for (const llvm::Use& use : block.uses())
        if (const auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser()))
            places.try_emplace(
                &llvm::cast<llvm::User>(copies.lookup(user))->getOperandUse(use.getOperandNo()),
                places.size());
    copies.lookup(&block)->sortUseList([&places](const llvm::Use& first, const llvm::Use& second) {
        return places.lookup(&first) < places.lookup(&second);
    });
}

std::unique_ptr<llvm::Module> copyOf(const llvm::Module& module) {
    llvm::ValueToValueMapTy copies;
    // A copy would take new numbers for its source atoms from the context, and so shift those of the host.
    for (const llvm::Function& function : module)
        for (const llvm::Instruction& instruction : llvm::instructions(function))
            if (const llvm::DILocation* place = instruction.getDebugLoc();
                place && place->getAtomGroup() != 0)
                copies.AtomMap[{place->getInlinedAt(), place->getAtomGroup()}] = place->getAtomGroup();
    std::unique_ptr<llvm::Module> copy = llvm::CloneModule(module, copies);
    for (const llvm::Function& function : module)
        for (const llvm::BasicBlock& block : function)
            if (block.hasNUsesOrMore(2))
                copyOrderOfPredecessors(block, copies);
    return copy;
}

/// It has no lifetime, is only ever set to constants, and is read only to choose a way.
bool isLikeCleanupSlot(const llvm::AllocaInst& variable) {
    bool isRead = false;
    for (const llvm::User* user : variable.users()) {
        const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
        if (store ? !llvm::isa<llvm::ConstantInt>(store->getValueOperand())
                  : !llvm::isa<llvm::LoadInst>(user) ||
                        !llvm::all_of(user->users(), llvm::IsaPred<llvm::SwitchInst>))
            return false;
        isRead = isRead || !store;
    }
    return isRead && variable.getAllocatedType()->isIntegerTy(32);
}

/// `removeFrontEndCounters` knows this variable by its name, which clang drops unless it is asked not to.
void nameCleanupSlot(llvm::Function& function) {
    for (llvm::Instruction& instruction : llvm::reverse(function.getEntryBlock()))
        if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
            variable && isLikeCleanupSlot(*variable))
            return variable->setName("cleanup.dest.slot");
}

} // namespace

Expected<Unit> factsOfLiveModule(llvm::Module& module, UnitSource source, Stage stage,
                                 Compilation compilation, InlinedFunctions inlined) {
    llvm::LLVMContext& context = module.getContext();
    const bool discardsNames = context.shouldDiscardValueNames();
    const llvm::scope_exit restore([&] { context.setDiscardValueNames(discardsNames); });
    const std::unique_ptr<llvm::Module> copy =
        isChangedByExtraction(module, stage) ? copyOf(module) : nullptr;
    // The names of blocks tell which edges instrumentation has split.
    if (copy)
        context.setDiscardValueNames(false);
    if (stage == Stage::FrontEnd && discardsNames)
        for (llvm::Function& function : *copy)
            if (!function.isDeclaration())
                nameCleanupSlot(function);
    if (stage == Stage::CsInstr)
        source.appliedDigest = summaryOfFirstLayer(module);

    const std::unique_ptr<Replay> replay =
        Replay::borrow(copy ? *copy : module, source, stage, std::move(compilation), std::move(inlined));
    return extractUnit(*replay);
}

Error checkCounterOptions(const std::string& profile) {
    auto reader = llvm::IndexedInstrProfReader::create(profile, *llvm::vfs::getRealFileSystem());
    if (!reader)
        return fileProblem(profile, llvm::toString(reader.takeError()));
    for (const auto& [option, isSet] :
         {std::pair("pgo-instrument-entry", (*reader)->instrEntryBBEnabled()),
          {"pgo-instrument-loop-entries", (*reader)->instrLoopEntriesEnabled()}})
        if (isSet && !givenLlvmFlag(option))
            return fileProblem(profile, llvm::Twine("it was trained with -mllvm -") + option +
                                            "; give that option here too");
    return Error::success();
}

Error saveUnit(const std::string& path, const std::map<Stage, Unit>& facts) {
    Snapshot snapshot;
    for (const auto& [stage, unit] : facts)
        snapshot.units[stage] = {std::make_shared<const Unit>(unit)};
    return writeSnapshot(snapshot, path, Job(1));
}

} // namespace pgolens
