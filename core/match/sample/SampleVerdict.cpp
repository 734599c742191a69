#include "core/match/sample/SampleVerdict.h"

#include "core/support/Demangle.h"
#include "core/support/Format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace pgolens {
namespace {

using Misses = std::map<Miss, std::uint64_t>;

Name nameOf(Symbol symbol, const Program* program) {
    return symbol.name.empty() && program ? program->nameOf(symbol.guid) : symbol.name;
}

Position recordedPosition(SampleLocation location, Name file) {
    return {.file = file, .lineOffset = location.offset, .discriminator = location.discriminator};
}

SiteMatch recordedCall(const FlatLine& line, Position position, const Program* program) {
    SiteMatch site = {.role = line.targets.size() > 1 ? SiteRole::IndirectCall : SiteRole::Call,
                      .position = position};
    site.count = llvm::SaturatingAdd(line.count, line.inlinedEntries);
    site.weight = llvm::SaturatingAdd(line.count, line.inlinedWeight);
    for (const FlatTarget& target : line.targets) {
        site.inlined |= target.isInlined;
        site.count = std::max(site.count, target.contextCount);
        site.targets.push_back({nameOf(target.symbol, program), target.symbol.guid, target.entries()});
    }
    return site;
}

SiteMatch recordedVTables(const VTableSample& sample, Position position, const Program* program) {
    SiteMatch site = {.role = SiteRole::VTable, .position = position};
    for (const SymbolCount& vtable : sample.vtables) {
        site.count = site.weight = llvm::SaturatingAdd(site.count, vtable.count);
        site.targets.push_back({nameOf(vtable.symbol, program), vtable.symbol.guid, vtable.count});
    }
    return site;
}

Name whyCallIsLost(const LineFit& fit) {
    static const Name refused("its function's checksum differs");
    static const Name noCall("today's code has no call at this place");
    if (fit.miss == Miss::Refused)
        return refused;
    if (!fit.place || fit.place->callee.empty())
        return noCall;
    return Name("today's code calls " + foldedName(fit.place->callee.text()) + " at this place");
}

void judgeCall(SiteMatch& site, const LineFit& fit) {
    static const Name agrees("the code has this call at the same place");
    static const Name moved("LLVM's salvage finds the call");
    Use use;
    for (const Use target : fit.targets)
        use = use | target;
    site.state = use.asGiven ? State::Matched : State::Stale;
    site.salvaged = use.asGiven && !use.withoutSalvage;
    site.salvageable = !use.asGiven && use.withSalvage;
    if (!use.asGiven) {
        site.cause = whyCallIsLost(fit);
        return;
    }
    site.cause = site.salvaged ? moved : agrees;
    site.role = fit.place->kind == Place::Kind::IndirectCall ? SiteRole::IndirectCall : SiteRole::Call;
    site.site = fit.place->site;
}

std::string describeMiss(Miss miss, const SampleVerdict& verdict, const SampleProfile& profile,
                         const Program& program) {
    switch (miss) {
    case Miss::Refused:
        return "dropped with the record";
    case Miss::NoCode:
        return profile.isProbeBased ? "at probes that the code lacks" : "at lines that hold no code";
    case Miss::OtherCallee:
        return "at calls that go to another function";
    case Miss::NoCall:
        return "at calls that the IR does not have";
    case Miss::Caller:
        if (verdict.unreachedIn.guid == 0)
            return "out of line, where the function lacks the attribute use-sample-profile";
        return "in copies inlined at call sites that do not fit, as in " +
               foldedName(labelOf(nameOf(verdict.unreachedIn, &program), verdict.unreachedIn.guid));
    case Miss::Prologue:
        return "in the prologue, which has no IR";
    case Miss::NoLine:
        return "in machine code without a line of this function";
    case Miss::Unsampled:
        return "at lines with only branches or intrinsics, where the loader reads no count";
    }
    return {};
}

/// Sets the state, mismatch and cause of a function that has its sites and weights.
void judgeFunction(FunctionMatch& function, const SampleVerdict& verdict, const Misses& misses,
                   const SampleProfile& profile, const Program& program) {
    const BodyFit& fit = *verdict.fit;
    const std::size_t lostCalls = std::ranges::count(function.sites, State::Stale, &SiteMatch::state);
    const bool hasDrifted = lostCalls > 0 || (!misses.empty() && misses.begin()->first < Miss::Prologue);
    function.state = hasDrifted ? State::Stale : State::Matched;
    function.mismatch = hasDrifted ? Mismatch::Locations : Mismatch::None;
    if (fit.code && fit.code->scopes.empty() && !profile.isProbeBased) {
        function.state = State::Stale;
        function.mismatch = Mismatch::NoDebugInfo;
        function.cause = Name("its code has no line tables, so no sample finds its place");
        return;
    }
    if (fit.code && fit.code.unit->probeDescriptors.empty() && profile.isProbeBased) {
        function.cause = Name("its unit has no pseudo probes, so the compiler does not load the profile");
        return;
    }

    std::vector<std::string> parts;
    if (fit.isRenamed)
        parts.push_back("LLVM's salvage takes " + foldedName(fit.code->name.text()) + " for its new name");
    if (fit.hasWrongChecksum) {
        function.mismatch = Mismatch::Hash;
        if (function.weights.used() == 0)
            function.state = State::Stale;
        parts.emplace_back(function.weights.used() > 0
                               ? "its checksum differs, and LLVM's salvage guesses where its samples belong"
                               : "its control flow changed: the checksum differs");
    }
    for (const auto& [miss, weight] : misses)
        parts.push_back(llvm::formatv("{0} {1} {2}", formatAmount(weight, "sample"),
                                      weight == 1 ? "is" : "are",
                                      describeMiss(miss, verdict, profile, program)));
    if (lostCalls > 0)
        parts.push_back(formatAmount(lostCalls, "call site does not fit", "call sites do not fit"));
    if (parts.empty())
        parts.emplace_back(function.salvaged ? "LLVM's salvage moves its samples into place"
                                             : "all its samples find their place");
    if (verdict.worseCopies > 0)
        parts.push_back(llvm::formatv("{0} of its {1} definitions fit worse than that in {2}",
                                      verdict.worseCopies, verdict.copies, fit.code.unit->name.text()));
    function.cause = Name(llvm::join(parts, "; "));
}

FunctionMatch startMatch(const FlatFunction& samples, const Program* program) {
    return {
        .name = nameOf(samples.symbol, program), .guid = samples.symbol.guid, .entryCount = samples.entries};
}

} // namespace

FunctionMatch describeSamples(const FlatFunction& samples, const SampleVerdict& verdict,
                              const SampleProfile& profile, const Program& program) {
    const BodyFit& fit = *verdict.fit;
    FunctionMatch function = startMatch(samples, &program);
    function.code = fit.code;
    function.position = verdict.start;
    function.blockCounts = fit.blockCounts;
    Misses misses;
    for (const auto [index, line, lineFit] : llvm::enumerate(samples.lines, fit.lines)) {
        const Position position =
            lineFit.place ? lineFit.place->position : recordedPosition(line.location, verdict.start.file);
        const std::uint64_t unreached = verdict.unreached.empty() ? 0 : verdict.unreached[index];
        const std::uint64_t used = lineFit.samples.asGiven ? line.count - unreached : 0;
        if (used > 0 || (line.count == 0 && lineFit.samples.asGiven))
            function.lines.push_back({position, line.location, State::Matched, used});
        if (used < line.count) {
            function.lines.push_back({position, line.location, State::Stale, line.count - used});
            std::uint64_t& missed = misses[lineFit.samples.asGiven ? Miss::Caller : lineFit.miss];
            missed = llvm::SaturatingAdd(missed, line.count - used);
        }
        function.weights.add(State::Matched, used);
        function.weights.add(State::Stale, line.count - used);
        function.salvaged |= used > 0 && !lineFit.samples.withoutSalvage;
        if (!line.targets.empty()) {
            function.sites.push_back(recordedCall(line, position, &program));
            judgeCall(function.sites.back(), lineFit);
        }
    }
    judgeFunction(function, verdict, misses, profile, program);

    for (const VTableSample& sample : samples.vtables) {
        const FlatLine* line = samples.lineAt(sample.location);
        const LineFit* lineFit = line ? &fit.lines[line - samples.lines.data()] : nullptr;
        const bool lands = lineFit && lineFit->place;
        SiteMatch site = recordedVTables(
            sample, lands ? lineFit->place->position : recordedPosition(sample.location, verdict.start.file),
            &program);
        site.state = function.state;
        site.cause = function.cause;
        function.sites.push_back(std::move(site));
    }
    llvm::append_range(function.sites, fit.otherCalls);
    return function;
}

FunctionMatch describeSamples(const FlatFunction& samples, State state, Name cause, const Program* program) {
    FunctionMatch function = startMatch(samples, program);
    function.state = state;
    function.cause = cause;
    function.weights.add(state, samples.weight);
    for (const FlatLine& line : samples.lines) {
        const Position position = recordedPosition(line.location, {});
        if (line.count > 0)
            function.lines.push_back({position, line.location, state, line.count});
        if (!line.targets.empty())
            function.sites.push_back(recordedCall(line, position, program));
    }
    for (const VTableSample& sample : samples.vtables)
        function.sites.push_back(recordedVTables(sample, recordedPosition(sample.location, {}), program));
    for (SiteMatch& site : function.sites) {
        site.state = state;
        site.cause = cause;
    }
    return function;
}

} // namespace pgolens
