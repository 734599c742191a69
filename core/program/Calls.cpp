#include "core/program/Calls.h"

namespace pgolens {
namespace {

using Callers = std::map<Guid, Caller>;

void addCall(const Function& function, const Site& site, llvm::function_ref<bool(Guid)> isInProfile,
             Callers& callers) {
    Name callee = site.callee;
    bool allocates = site.isAllocation;
    for (const Location* frame : function.inlineStack(site.location)) {
        const Name name = function[frame->scope].function;
        const Guid guid = memProfGuid(name);
        Caller& caller = callers.try_emplace(guid, Caller{name, {}}).first->second;
        caller.calls.push_back(
            {function.lineOffset(*frame), frame->column, allocates ? 0 : memProfGuid(callee), callee});
        callee = name;
        allocates = allocates && isInProfile && !isInProfile(guid);
    }
}

void addCalls(const Unit& unit, llvm::function_ref<bool(Guid)> isInProfile, Callers& callers) {
    for (const Function& function : unit.functions)
        for (const Site& site : function.sites)
            if (site.kind == SiteKind::Call && !site.callee.empty())
                addCall(function, site, isInProfile, callers);
}

Callers sorted(Callers callers) {
    const auto place = [](const DirectCall& call) {
        return std::tie(call.lineOffset, call.column, call.callee);
    };
    for (auto& [guid, caller] : callers) {
        llvm::stable_sort(caller.calls, [&](const auto& a, const auto& b) { return place(a) < place(b); });
        caller.calls.erase(
            llvm::unique(caller.calls, [&](const auto& a, const auto& b) { return place(a) == place(b); }),
            caller.calls.end());
    }
    return callers;
}

} // namespace

Guid memProfGuid(Name function) {
    llvm::StringRef name = function.text();
    for (const llvm::StringRef suffix : {".llvm.", ".part."}) {
        // A suffix counts only as the last component.
        const std::size_t start = name.rfind(suffix);
        if (start != llvm::StringRef::npos && name.rfind('.') == start + suffix.size() - 1)
            name = name.take_front(start);
    }
    return !name.empty() && name.size() == function.text().size() ? function.guid() : guidOf(name);
}

std::map<Guid, Caller> callsOf(const Unit& unit, llvm::function_ref<bool(Guid)> isInProfile) {
    Callers callers;
    addCalls(unit, isInProfile, callers);
    return sorted(std::move(callers));
}

std::map<Guid, Caller> callsOf(const Program& program, llvm::function_ref<bool(Guid)> isInProfile) {
    Callers callers;
    for (const std::shared_ptr<const Unit>& unit : program.units())
        addCalls(*unit, isInProfile, callers);
    return sorted(std::move(callers));
}

} // namespace pgolens
