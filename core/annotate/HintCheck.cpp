#include "core/annotate/HintCheck.h"

#include "core/annotate/AnnotateUnit.h"
#include "core/annotate/ProfilePasses.h"
#include "core/extract/LocationTable.h"
#include "core/program/Expectation.h"
#include "core/support/Format.h"
#include "core/support/Json.h"
#include "core/toolchain/Replay.h"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/ProfDataUtils.h>
#include <llvm/Support/BuryPointer.h>

namespace pgolens {
namespace {

/// A warning has only a place and two counts, so the hint's promise is looked up by that place.
class WarningCollector {
public:
    explicit WarningCollector(Name directory) : directory_(directory) {}

    static void collect(const llvm::DiagnosticInfo* info, void* self) {
        if (const auto* warning = llvm::dyn_cast<llvm::DiagnosticInfoMisExpect>(info))
            static_cast<WarningCollector*>(self)->add(*warning);
    }

    llvm::json::Array take() { return std::move(warnings_); }

private:
    using Place = std::tuple<llvm::StringRef, unsigned, unsigned>;

    static Place placeOf(const llvm::DiagnosticLocation& location) {
        return {location.isValid() ? location.getRelativePath() : "", location.getLine(),
                location.getColumn()};
    }

    /// The loader has done its inlining into a function by the time that it warns of it.
    void index(const llvm::Function& function) {
        indexed_ = &function;
        hints_.clear();
        for (const llvm::BasicBlock& block : function) {
            const llvm::Instruction* branch = block.getTerminator();
            llvm::SmallVector<std::uint32_t> weights;
            if (!llvm::hasBranchWeightOrigin(*branch) || !llvm::extractBranchWeights(*branch, weights))
                continue;
            const auto* condition = llvm::dyn_cast<llvm::Instruction>(branch->getOperand(0));
            const llvm::DebugLoc& location = (condition ? condition : branch)->getDebugLoc();
            hints_.try_emplace(placeOf(location), location.get(), promiseOf(weights));
        }
    }

    void add(const llvm::DiagnosticInfoMisExpect& warning) {
        if (indexed_ != &warning.getFunction())
            index(warning.getFunction());
        const auto hint = hints_.find(placeOf(warning.getLocation()));
        // As in "10.00% (100 / 1000)".
        const std::string message = warning.getMsg().str();
        llvm::StringRef counts = llvm::StringRef(message).split('(').second;
        std::uint64_t right = 0;
        std::uint64_t executions = 0;
        if (hint == hints_.end() || counts.consumeInteger(10, right) || !counts.consume_front(" / ") ||
            counts.consumeInteger(10, executions))
            return;

        const auto [location, promised] = hint->second;
        Function facts;
        const LocationId id = LocationTable(facts, nullptr, directory_, false).idOf(location);
        const Location frame = id ? facts[id] : Location();
        const Scope scope = id ? facts[frame.scope] : Scope();
        warnings_.push_back(llvm::json::Object{{"owner", printable(scope.function.text())},
                                               {"host", printable(indexed_->getName())},
                                               {"file", printable(scope.file.text())},
                                               {"line", frame.line},
                                               {"line_offset", id ? facts.lineOffset(frame) : 0},
                                               {"column", frame.column},
                                               {"right", right},
                                               {"executions", executions},
                                               {"promised", promised.getNumerator()}});
    }

    Name directory_;
    const llvm::Function* indexed_ = nullptr;
    std::map<Place, std::pair<const llvm::DILocation*, llvm::BranchProbability>> hints_;
    llvm::json::Array warnings_;
};

} // namespace

Expected<llvm::json::Object> checkHints(const UnitRequest& request) {
    std::unique_ptr<Replay> replay;
    if (Error error = replayFor(request).moveInto(replay))
        return error;
    WarningCollector collector(replay->header().directory);
    llvm::LLVMContext& context = replay->module().getContext();
    context.setMisExpectWarningRequested(true);
    context.setDiagnosticHandlerCallBack(WarningCollector::collect, &collector, /*RespectFilters=*/true);
    if (Error error = loadProfiles(*replay, request.profiles))
        return error;
    llvm::json::Object result{{"warnings", collector.take()},
                              {"dependencies", escapeByteList(replay->compilation().dependencies)}};
    llvm::BuryPointer(std::move(replay));
    return result;
}

} // namespace pgolens
