#include "core/toolchain/InliningLog.h"

#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>

namespace pgolens {
namespace {

class Listener : public llvm::DiagnosticHandler {
public:
    explicit Listener(InlinedFunctions& inlined) : inlined_(inlined) {}

    bool isAnyRemarkEnabled() const override { return true; }

    bool handleDiagnostics(const llvm::DiagnosticInfo& info) override {
        const auto* remark = llvm::dyn_cast<llvm::OptimizationRemark>(&info);
        if (!remark || (remark->getRemarkName() != "Inlined" && remark->getRemarkName() != "AlwaysInline"))
            return false;
        for (const auto& argument : remark->getArgs())
            if (argument.Key == "Callee")
                add(Name(remark->getFunction().getName()), Name(argument.Val));
        return true;
    }

private:
    void add(Name caller, Name callee) {
        std::set<Name>& names = inlined_[caller];
        if (!names.insert(callee).second)
            return;
        if (const auto nested = inlined_.find(callee); nested != inlined_.end() && callee != caller)
            names.insert(nested->second.begin(), nested->second.end());
    }

    InlinedFunctions& inlined_;
};

} // namespace

InlinedFunctions logInlining(llvm::LLVMContext& context, llvm::function_ref<void()> runPasses) {
    InlinedFunctions inlined;
    std::unique_ptr<llvm::DiagnosticHandler> previous = context.getDiagnosticHandler();
    context.setDiagnosticHandler(std::make_unique<Listener>(inlined));
    runPasses();
    context.setDiagnosticHandler(std::move(previous));
    return inlined;
}

} // namespace pgolens
