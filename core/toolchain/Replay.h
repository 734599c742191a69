#pragma once

#include "core/program/Unit.h"
#include "core/support/Problem.h"
#include "core/toolchain/InliningLog.h"
#include "core/toolchain/Instrumentation.h"
#include "core/toolchain/Toolchain.h"

#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>
#include <llvm/Target/TargetMachine.h>

namespace pgolens {

/// A unit's module as the profile loader of one stage would meet it, with all that is needed to run more
/// passes. It sets LLVM's global options and may abort on bad input, so a worker process makes one, for one
/// unit.
class Replay {
public:
    /// Gets the IR from the unit's toolchain, applies the unit's LLVM options, and runs the default pipeline
    /// up to the loader. At the probe stage, `profileNames` give bare IR the names of a probe build; see
    /// `UniqueNames`.
    static Expected<std::unique_ptr<Replay>> run(const UnitSource& source, Stage stage,
                                                 llvm::ArrayRef<Name> profileNames = {});

    /// For a module that a running compiler has brought to the loader itself. No option is set and no pass
    /// runs. The module must outlive the result, and only `findCounters` and `prepareBlocks` change it.
    static std::unique_ptr<Replay> borrow(llvm::Module& module, const UnitSource& source, Stage stage,
                                          Compilation compilation, InlinedFunctions inlined);

    llvm::Module& module() { return *module_; }
    /// Null for IR without a known target, and for a borrowed module.
    llvm::TargetMachine* target() { return target_.get(); }
    llvm::ModuleAnalysisManager& moduleAnalyses() { return moduleAnalyses_; }
    llvm::FunctionAnalysisManager& functionAnalyses() { return functionAnalyses_; }

    /// The unit without its functions and symbols, which `extractUnit` adds.
    const Unit& header() const { return header_; }
    Stage stage() const { return stage_; }
    const Compilation& compilation() const { return compilation_; }
    /// At the front-end and CS stages, only instrumented code shows where the counters are. This notes their
    /// places, and leaves the module without them.
    void findCounters();
    /// What instrumentation did to the function; null if nothing, or if the plans of `CounterPlanner` hold.
    const Instrumentation* instrumentationOf(const llvm::Function& function) const;
    /// Filled at the instrumentation stage, for a module without debug information.
    const InlinedFunctions& inlinedFunctions() const { return inlined_; }

    /// Makes the function's blocks, in layout order, those of its facts: instrumentation first splits the
    /// critical edges of indirect branches. The instrumentation loader does so itself; do not call this
    /// before it.
    void prepareBlocks(llvm::Function& function);

private:
    Replay(const UnitSource& source, Stage stage);
    Error load();
    void fillHeader();
    void setUpPasses();
    Error runToLoader();
    bool isAtLoader() const {
        return header_.source.asIs || compilation_.isAtLoader || stage_ == Stage::FrontEnd;
    }

    Stage stage_;
    Unit header_;
    Compilation compilation_;
    Instrumentations instrumentations_;
    InlinedFunctions inlined_;
    llvm::LLVMContext context_;
    std::unique_ptr<llvm::Module> ownModule_;
    llvm::Module* module_ = nullptr;
    std::unique_ptr<llvm::TargetMachine> target_;
    llvm::OptNoneInstrumentation optNone_{/*DebugLogging=*/false};
    llvm::PassInstrumentationCallbacks callbacks_;
    std::optional<llvm::PassBuilder> builder_;
    llvm::LoopAnalysisManager loopAnalyses_;
    llvm::FunctionAnalysisManager functionAnalyses_;
    llvm::CGSCCAnalysisManager callGraphAnalyses_;
    llvm::ModuleAnalysisManager moduleAnalyses_;
};

} // namespace pgolens
