#pragma once

#include "core/program/Unit.h"

/// The fields of each kind of row in a pack, in their stored order. `io` is a `RowWriter` or a `RowReader`,
/// so one list serves both. Any change here needs a new format version.
namespace pgolens::fields {

/// A column of hashes, which a variable length would only make longer.
template <typename Member>
struct Hashes {
    Member member;
};

template <typename T>
void value(auto& io, T& field) {
    using Plain = std::remove_const_t<T>;
    if constexpr (std::is_same_v<Plain, Name>) {
        io.name(field);
    } else if constexpr (std::is_same_v<Plain, std::string>) {
        io.text(field);
    } else if constexpr (std::is_same_v<Plain, float>) {
        io.fixed(field);
    } else if constexpr (requires { field.has_value(); }) {
        if (io.presence(field))
            value(io, *field);
    } else if constexpr (std::ranges::range<Plain>) {
        io.size(field);
        for (auto& element : field)
            value(io, element);
    } else {
        io.number(field);
    }
}

void values(auto& io, auto&... fields) {
    (value(io, fields), ...);
}

void hashes(auto& io, auto&... fields) {
    (io.fixed(fields), ...);
}

void column(auto& io, auto& rows, auto member) {
    for (auto& row : rows)
        if constexpr (requires { member.member; })
            io.fixed(row.*member.member);
        else
            value(io, row.*member);
}

/// The number of rows, then one member of all of them after another, which compresses best.
void columns(auto& io, auto& rows, auto... members) {
    io.size(rows);
    (column(io, rows, members), ...);
}

void ofScopes(auto& io, auto& scopes) {
    columns(io, scopes, &Scope::function, &Scope::file, &Scope::line, Hashes{&Scope::textHash});
}

void ofHead(auto& io, auto& head) {
    values(io, head.name, head.key, head.olderKey, head.linkage, head.suffixPolicy, head.takesProfile,
           head.isMarkedHot, head.probeGuid, head.hash, head.coverageHash);
}

void ofSummary(auto& io, auto& summary) {
    ofHead(io, summary);
    hashes(io, summary.identity.first, summary.identity.second, summary.codeDigest, summary.sourceDigest,
           summary.countingDigest);
    values(io, summary.shape.counters, summary.shape.frontEndCounters, summary.shape.sites,
           summary.instructions);
    if (auto& scope = summary.ownScope; io.presence(scope))
        values(io, scope->function, scope->file, scope->line, scope->textHash);
}

void ofLinks(auto& io, auto& links) {
    ofScopes(io, links.scopes);
    value(io, links.preInlined);
    columns(io, links.calls, &CallLink::kind, &CallLink::hasPlace, &CallLink::caller, &CallLink::callee,
            &CallLink::hiddenCallee, &CallLink::lineOffset, &CallLink::column);
}

/// Without what `linkBlocks` restores.
void ofBody(auto& io, auto& function) {
    ofScopes(io, function.scopes);
    columns(io, function.locations, &Location::scope, &Location::inlinedAt, &Location::line,
            &Location::column, &Location::discriminator, &Location::baseDiscriminator, &Location::probe,
            Hashes{&Location::statementHash}, Hashes{&Location::phraseHash});
    columns(io, function.blocks, &Block::instructions, &Block::edges, &Block::sites, &Block::terminator,
            &Block::isLandingPad, &Block::hasExpectation, &Block::condition, &Block::frequency);
    columns(io, function.edges, &Edge::to, &Edge::probability, &Edge::expectedWeight, &Edge::caseValue,
            &Edge::decidedSlot);
    columns(io, function.instructions, Hashes{&Instruction::shape}, Hashes{&Instruction::detail},
            &Instruction::location, &Instruction::isSampled);
    columns(io, function.sites, &Site::kind, &Site::isAllocation, &Site::instruction, &Site::location,
            &Site::callee, &Site::hiddenCallee);
    columns(io, function.selects, &Select::block, &Select::instruction, &Select::expectedWeights);
    columns(io, function.probes, &Probe::id, &Probe::block, &Probe::location, &Probe::factor);
    columns(io, function.counterPlans, &CounterPlan::counted, &CounterPlan::uncountable);
    values(io, function.preInlined, function.frontEndCounters);
    columns(io, function.increments, &Increment::counter, &Increment::block, &Increment::select);
    columns(io, function.cleanupExits, &CleanupExit::edge, &CleanupExit::source);
}

void ofBuild(auto& io, auto& build) {
    auto& crate = build.crate;
    values(io, build.isKnown, build.flags, build.profileFlags, build.linkFlags, build.remapping, crate.name,
           crate.version, crate.hash, crate.place, crate.debugInfo, crate.codegenUnits);
    columns(io, build.macros, &Macro::name, &Macro::value, &Macro::header);
    for (auto& macro : build.macros)
        columns(io, macro.tests, &Macro::Test::file, &Macro::Test::line);
}

/// Without its functions and its commit. Its path and command are left out too, so the bytes are the same
/// anywhere.
void ofUnit(auto& io, auto& unit) {
    auto& source = unit.source;
    values(io, unit.name, unit.directory, source.optLevel, source.lto, source.llvmOptions, source.asIs,
           source.appliedDigest, unit.isFromCommand, unit.compiler, unit.compilerVersion, unit.givenState,
           unit.loaderOptions, unit.pendingSuffix, unit.declarations, unit.vtables);
    ofBuild(io, unit.build);
    columns(io, unit.probeDescriptors, &ProbeDescriptor::function, Hashes{&ProbeDescriptor::guid},
            &ProbeDescriptor::checksum);
}

} // namespace pgolens::fields
