#include "core/program/FunctionLinks.h"

#include <llvm/ADT/STLExtras.h>

namespace pgolens {

FunctionLinks linksOf(const Function& function) {
    FunctionLinks links = {function.scopes, function.preInlined};
    const auto callAt = [&](LocationId id, CallLink::Kind kind, Name callee) -> CallLink {
        const Location& place = function[id];
        return {.kind = kind,
                .caller = place.inlinedAt ? function[place.scope].function : Name(),
                .callee = callee,
                .lineOffset = function.lineOffset(place),
                .column = place.column};
    };
    // Many locations are inlined at one call.
    std::vector<ScopeId> listed(function.locations.size());
    for (const Location& location : function.locations)
        if (location.inlinedAt &&
            std::exchange(listed[location.inlinedAt.index()], location.scope) != location.scope)
            links.calls.push_back(
                callAt(location.inlinedAt, CallLink::Kind::Inlined, function[location.scope].function));

    for (const auto [index, site] : llvm::enumerate(function.sites)) {
        if (site.kind != SiteKind::Call && site.kind != SiteKind::IndirectCall)
            continue;
        const auto kind = site.kind == SiteKind::Call ? CallLink::Kind::Direct : CallLink::Kind::Indirect;
        links.calls.push_back(site.location ? callAt(site.location, kind, site.callee)
                                            : CallLink{.kind = kind,
                                                       .hasPlace = function.scopes.empty(),
                                                       .callee = site.callee,
                                                       .lineOffset = static_cast<std::uint32_t>(index)});
        links.calls.back().hiddenCallee = site.hiddenCallee;
    }
    return links;
}

} // namespace pgolens
