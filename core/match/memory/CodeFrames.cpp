#include "core/match/memory/CodeFrames.h"

#include "core/match/CodeFacts.h"
#include "core/match/memory/Loading.h"
#include "core/support/Demangle.h"

#include <llvm/Support/FormatVariadic.h>

namespace pgolens {

CodeFrames::CodeFrames(const MemProfile& profile, const Program* program)
    : profile_(profile), program_(program) {
    if (!program)
        return;
    const auto note = [this](const MemStack& stack) {
        for (const MemFrame& frame : stack) {
            starts_.try_emplace(frame.function);
            hasColumns_ |= frame.column != 0;
        }
    };
    for (const MemRecord& record : profile.records) {
        starts_.try_emplace(record.function);
        for (const Allocation& allocation : record.allocations)
            note(allocation.stack);
        for (const MemCallSite& callSite : record.callSites)
            note(callSite.stack);
    }
    const auto exists = [this](Name name, const Position& start) {
        if (const auto found = starts_.find(name.guid()); found != starts_.end() && !found->second)
            found->second = start;
    };
    for (const FunctionRef& function : program->functions()) {
        exists(function->name, pgolens::startOf(function));
        for (const Scope& scope : function->scopes)
            exists(scope.function, {scope.file, scope.line});
        add(*function);
    }
}

void CodeFrames::add(const Function& function) {
    for (const Site& site : function.sites) {
        if (!isCall(site))
            continue;
        MemStack stack;
        for (LocationId id = site.location; id; id = function[id].inlinedAt) {
            MemFrame frame = memFrameOf(function, function[id]);
            frame.column *= hasColumns_ ? 1 : 0;
            const bool isProfiled = starts_.contains(frame.function);
            if (isProfiled) {
                Call& call = calls_.try_emplace(frame, Call{positionOf(function, id)}).first->second;
                if (id == site.location && !site.isAllocation)
                    call.plainCallee = site.callee.empty() ? Name("a function pointer") : site.callee;
            }
            // The loader skips inner frames that the profile lacks.
            if (isProfiled || !stack.empty())
                stack.push_back(frame);
        }
        if (site.isAllocation && !stack.empty())
            allocations_.insert(std::move(stack));
    }
}

Name CodeFrames::nameOf(Guid function) const {
    if (const Name name = program_ ? program_->nameOf(function) : Name(); !name.empty())
        return name;
    const auto found = profile_.names.find(function);
    return found == profile_.names.end() ? Name() : found->second;
}

std::optional<Position> CodeFrames::startOf(Guid function) const {
    const auto found = starts_.find(function);
    return found == starts_.end() ? std::nullopt : found->second;
}

void CodeFrames::locate(FrameMatch& frame) const {
    frame.name = nameOf(frame.guid);
    if (!program_)
        return;
    if (const auto call = calls_.find(placeOf(frame)); call != calls_.end()) {
        frame.state = State::Matched;
        frame.position.file = call->second.position.file;
        frame.position.line = call->second.position.line;
    } else if (const std::optional<Position> start = startOf(frame.guid)) {
        frame.state = State::Stale;
        frame.position.file = start->file;
    } else {
        frame.state = State::Orphan;
    }
}

std::size_t CodeFrames::sharedFrames(const MemStack& stack) const {
    const auto sharedWith = [&](const MemStack& other) -> std::size_t {
        return std::ranges::mismatch(stack, other).in1 - stack.begin();
    };
    const auto next = allocations_.lower_bound(stack);
    return std::max(next == allocations_.end() ? 0 : sharedWith(*next),
                    next == allocations_.begin() ? 0 : sharedWith(*std::prev(next)));
}

void CodeFrames::explainLoss(AllocationMatch& context) const {
    MemStack stack;
    for (const FrameMatch& frame : context.frames)
        stack.push_back(placeOf(frame));
    const std::size_t shared = sharedFrames(stack);
    context.failingFrame = std::min(shared, stack.size() - 1);
    const FrameMatch& frame = context.frames[*context.failingFrame];
    const std::string name = foldedName(labelOf(frame.name, frame.guid));
    context.state = frame.state == State::Orphan ? State::Orphan : State::Stale;

    if (frame.state == State::Orphan) {
        context.cause =
            Name((frame.name.empty() ? "the frame's function" : name) + " is not in the given code");
    } else if (const llvm::ArrayRef<FunctionRef> code = program_->named(frame.name);
               !code.empty() && !hasMemProfLoader(*code.front().unit)) {
        context.cause = Name(name + " is compiled at -O0, where clang loads no MemProf profile");
    } else if (frame.state == State::Stale) {
        context.cause = Name(llvm::formatv("{0} has no call at line offset {1}, column {2}", name,
                                           frame.position.lineOffset, frame.position.column)
                                 .str());
    } else if (shared > 0) {
        context.cause = Name("the IR inlines the allocation otherwise than the profiled binary did, so the "
                             "loader looks for it in another function's record");
    } else if (const Name callee = calls_.at(stack.front()).plainCallee; !callee.empty()) {
        context.takesNoHint = true;
        context.cause =
            Name("it allocates through " + foldedName(callee.text()) + ", and only operator new takes hints");
    } else {
        context.cause = Name(name + " no longer allocates at that place");
    }
}

} // namespace pgolens
