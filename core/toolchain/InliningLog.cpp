#include "core/toolchain/InliningLog.h"

#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>

namespace pgolens {
namespace {

class Listener : public llvm::DiagnosticHandler {
public:
    Listener(InlinedFunctions& inlined, llvm::DiagnosticHandler& next) : inlined_(inlined), next_(next) {}

    bool isAnyRemarkEnabled() const override { return true; }
    bool isAnalysisRemarkEnabled(llvm::StringRef pass) const override {
        return next_.isAnalysisRemarkEnabled(pass);
    }
    bool isMissedOptRemarkEnabled(llvm::StringRef pass) const override {
        return next_.isMissedOptRemarkEnabled(pass);
    }
    bool isPassedOptRemarkEnabled(llvm::StringRef pass) const override {
        return next_.isPassedOptRemarkEnabled(pass);
    }

    bool handleDiagnostics(const llvm::DiagnosticInfo& info) override {
        const auto* remark = llvm::dyn_cast<llvm::OptimizationRemark>(&info);
        if (remark && (remark->getRemarkName() == "Inlined" || remark->getRemarkName() == "AlwaysInline"))
            for (const auto& argument : remark->getArgs())
                if (argument.Key == "Callee")
                    add(Name(remark->getFunction().getName()), Name(argument.Val));
        next_.HasErrors |= HasErrors;
        return next_.handleDiagnostics(info);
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
    llvm::DiagnosticHandler& next_;
};

} // namespace

InliningLog::InliningLog(llvm::LLVMContext& context, InlinedFunctions& inlined)
    : context_(context), previous_(context.getDiagnosticHandler()) {
    context.setDiagnosticHandler(std::make_unique<Listener>(inlined, *previous_));
}

InliningLog::~InliningLog() {
    context_.setDiagnosticHandler(std::move(previous_));
}

} // namespace pgolens
