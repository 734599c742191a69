#include "core/match/CodeFacts.h"

#include "core/support/Demangle.h"

#include <llvm/Support/Path.h>

namespace pgolens {

Position positionOf(const Function& function, LocationId location) {
    if (!location)
        return {};
    const Location& frame = function[location];
    return {function[frame.scope].file, frame.line, function.lineOffset(frame), frame.column,
            frame.baseDiscriminator};
}

Position startOf(FunctionRef function) {
    const std::optional<Scope>& scope = function.summary().ownScope;
    return scope ? Position{.file = scope->file, .line = scope->line} : Position{.file = function.unit->name};
}

SiteRole roleOf(SiteKind kind) {
    constexpr std::array roles = {SiteRole::Call, SiteRole::IndirectCall, SiteRole::MemOp, SiteRole::VTable};
    return roles[static_cast<std::size_t>(kind)];
}

std::optional<llvm::StringRef> loaderOption(const Unit& unit, llvm::StringRef name) {
    for (const llvm::StringRef option : llvm::reverse(unit.loaderOptions))
        if (const auto [given, value] = option.ltrim('-').split('='); given == name)
            return value;
    return std::nullopt;
}

std::optional<bool> loaderFlag(const Unit& unit, llvm::StringRef name) {
    const std::optional<llvm::StringRef> value = loaderOption(unit, name);
    if (!value)
        return std::nullopt;
    return *value != "0" && !value->equals_insensitive("false");
}

double loaderNumber(const Unit& unit, llvm::StringRef name, double fallback) {
    const std::optional<llvm::StringRef> value = loaderOption(unit, name);
    double number = 0;
    return !value || value->getAsDouble(number) ? fallback : number;
}

std::vector<SiteMatch> unprofiledSites(FunctionRef code, ProfileKind kind, Name cause) {
    std::vector<SiteMatch> sites;
    sites.reserve(code->sites.size());
    for (const auto [index, site] : llvm::enumerate(code->sites)) {
        if (!isCall(site) && (site.kind != SiteKind::MemOp || !traitsOf(kind).countsBlocks))
            continue;
        SiteMatch& match = sites.emplace_back();
        match.role =
            site.isAllocation && traitsOf(kind).weighsAllocations ? SiteRole::Allocation : roleOf(site.kind);
        match.site = SiteId(index);
        match.position = positionOf(*code, site.location);
        match.cause = cause;
        if (match.role == SiteRole::Call && !site.callee.empty())
            match.targets = {{site.callee, site.callee.guid()}};
    }
    return sites;
}

FunctionMatch unprofiledFunction(FunctionRef code, Name name) {
    static const Name cause("the profile has no record of this function");
    return {.name = name,
            .guid = name.guid(),
            .code = code,
            .position = startOf(code),
            .mismatch = Mismatch::NoRecord,
            .cause = cause};
}

FunctionMatch unprofiledFunction(FunctionRef code, Name name, ProfileKind kind) {
    FunctionMatch function = unprofiledFunction(code, name);
    function.sites = unprofiledSites(code, kind, function.cause);
    return function;
}

Name noCodeCause() {
    static const Name cause("no code was given to compare it with");
    return cause;
}

Name orphanSiteCause() {
    static const Name cause("its function is not in the given code");
    return cause;
}

void OrphanFinder::index() const {
    for (const FunctionRef& function : program_.distinct()) {
        const FunctionLinks links = function.definition->links();
        for (const Scope& scope : links.scopes)
            if (scope.function != links.scopes.front().function)
                inlined_.try_emplace(scope.function.guid(), Position{.file = scope.file, .line = scope.line});
        for (const Name callee : links.preInlined)
            inlined_.try_emplace(callee.guid(), Position{.file = function.unit->name});
    }
    for (const std::shared_ptr<const Unit>& unit : program_.units()) {
        unitFileNames_.insert(llvm::sys::path::filename(unit->name.text()));
        for (const Name declaration : unit->declarations)
            declared_.insert(declaration.guid());
    }
}

void OrphanFinder::explain(FunctionMatch& function) const {
    std::call_once(indexed_, [this] { index(); });
    function.state = State::Orphan;
    function.mismatch = Mismatch::NoFunction;

    const llvm::StringRef file = splitKey(function.name.text()).file;
    const Name symbol = file.empty() ? function.name : Name(function.name.text().drop_front(file.size() + 1));
    const Guid guid = file.empty() ? function.guid : symbol.guid();
    const llvm::ArrayRef<FunctionRef> namesakes = program_.named(symbol);
    if (!file.empty() && !unitFileNames_.contains(llvm::sys::path::filename(file)) && namesakes.empty()) {
        function.absence = Absence::NotGiven;
        function.cause = Name(("it is local to " + file + ", which is not among the given units").str());
    } else if (!namesakes.empty() && namesakes.front().summary().key != function.name) {
        function.cause = Name("the code has a function of this name, but profiles know it as " +
                              namesakes.front().summary().key.str());
    } else if (const auto inlined = inlined_.find(guid); inlined != inlined_.end()) {
        function.absence = Absence::OnlyInlined;
        function.position = inlined->second;
        function.cause =
            Name("today's code has it only inlined into its callers, before the profile is loaded");
    } else if (declared_.contains(guid)) {
        function.absence = Absence::NotGiven;
        function.cause = Name("the given code calls it, but the unit that defines it was not given");
    } else {
        function.cause = Name("no function of this name is in the given code");
    }
}

} // namespace pgolens
