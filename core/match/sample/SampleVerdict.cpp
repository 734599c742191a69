#include "core/match/sample/SampleVerdict.h"

#include "core/match/Alignment.h"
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
    static const Name lineless("the machine code has no line for this call, so no build can place it");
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
    if (!fit.isRead) {
        site.cause = lineless;
        return;
    }
    site.cause = site.salvaged ? moved : agrees;
    site.role = fit.place->kind == Place::Kind::IndirectCall ? SiteRole::IndirectCall : SiteRole::Call;
    site.site = fit.place->site;
}

Name describeMiss(Miss miss, const SampleProfile& profile) {
    static const Name noProbe("at probes that the code lacks");
    static const std::array phrases = {Name("dropped with the record"),
                                       Name("at lines that hold no code"),
                                       Name("at calls that go to another function"),
                                       Name("at calls that the IR does not have"),
                                       Name("in copies inlined at call sites that do not fit"),
                                       Name("in code without the attribute use-sample-profile"),
                                       Name("in the prologue, which has no IR"),
                                       Name("in machine code without a line"),
                                       Name("in copies inlined at calls without a line"),
                                       Name("at lines with only branches or intrinsics")};
    return miss == Miss::NoCode && profile.isProbeBased ? noProbe : phrases[static_cast<std::size_t>(miss)];
}

/// Divides one line's samples by what becomes of them.
void addLines(FunctionMatch& function, Misses& misses, LineMatch line, const LineFit& fit,
              const SampleVerdict::Detached& detached, Miss unreached, const SampleProfile& profile) {
    const auto add = [&](std::uint64_t count, State state, std::optional<Miss> miss) {
        if (count == 0)
            return;
        function.lines.push_back(
            {line.position, line.recorded, state, count, miss ? describeMiss(*miss, profile) : Name()});
        function.weights.add(state, count);
        function.salvaged |= state == State::Matched && !fit.samples.withoutSalvage;
        if (state == State::Stale)
            misses[*miss] = llvm::SaturatingAdd(misses[*miss], count);
    };
    if (line.count == 0 && fit.isRead)
        function.lines.push_back(line);
    const std::uint64_t away = llvm::SaturatingAdd(detached.unreached, detached.lineless);
    add(line.count - std::min(line.count, away), fit.samples.asGiven ? State::Matched : State::Stale,
        fit.isRead ? std::nullopt : std::optional(fit.miss));
    add(detached.lineless, State::Matched, Miss::LinelessCaller);
    add(detached.unreached, State::Stale, unreached);
}

/// Sets the state, mismatch and cause of a function that has its sites and weights.
void judgeFunction(FunctionMatch& function, const SampleVerdict& verdict, const Misses& misses,
                   const SampleProfile& profile, const Program& program) {
    const BodyFit& fit = *verdict.fit;
    const std::size_t lostCalls = std::ranges::count(function.sites, State::Stale, &SiteMatch::state);
    const bool hasDrifted = lostCalls > 0 || !misses.empty();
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
    for (const auto& [miss, weight] : misses) {
        parts.push_back(formatAmount(weight, "sample is", "samples are") + " " +
                        describeMiss(miss, profile).str());
        if (miss == Miss::Caller)
            parts.back() += ", as in " + foldedName(labelOf(nameOf(verdict.unreachedIn, &program),
                                                            verdict.unreachedIn.guid));
    }
    if (lostCalls > 0)
        parts.push_back(formatAmount(lostCalls, "call site does not fit", "call sites do not fit"));
    if (hasDrifted && fit.hasTooManyCalls)
        parts.push_back("LLVM's salvage is not reproduced beyond " + formatAmount(mostAlignedCalls, "call"));
    if (parts.empty())
        parts.emplace_back(function.salvaged ? "LLVM's salvage moves its samples into place"
                                             : "its samples fit the code");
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
    // A large program has millions of these, so room to spare would add up.
    function.lines.reserve(samples.lines.size());
    function.sites.reserve(
        llvm::count_if(samples.lines, [](const FlatLine& line) { return !line.targets.empty(); }) +
        samples.vtables.size() + fit.otherCalls.size());
    Misses misses;
    for (const auto [index, line, lineFit] : llvm::enumerate(samples.lines, fit.lines)) {
        const Position position =
            lineFit.place ? lineFit.place->position : recordedPosition(line.location, verdict.start.file);
        addLines(function, misses, {position, line.location, State::Matched, line.count}, lineFit,
                 verdict.detached.empty() ? SampleVerdict::Detached() : verdict.detached[index],
                 verdict.unreachedIn.guid == 0 ? Miss::Attribute : Miss::Caller, profile);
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
    static const Name absent("in functions that are not in the given code");
    FunctionMatch function = startMatch(samples, program);
    function.state = state;
    function.cause = cause;
    function.weights.add(state, samples.weight);
    for (const FlatLine& line : samples.lines) {
        const Position position = recordedPosition(line.location, {});
        if (line.count > 0)
            function.lines.push_back({position, line.location, state, line.count, program ? absent : Name()});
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
