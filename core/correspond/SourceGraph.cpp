#include "core/correspond/SourceGraph.h"

#include "core/correspond/Alignment.h"
#include "core/correspond/SourcePoints.h"
#include "core/support/Demangle.h"

namespace pgolens {
namespace {

bool isScopeOf(const Scope& scope, const SourceFunction& node) {
    return scope.function == node.name ||
           (scope.function.text().starts_with(node.name.text()) && sourceName(scope.function) == node.name);
}

} // namespace

Name sourceName(Name symbol) {
    const llvm::StringRef text = symbol.text();
    // Three searches for one character are far quicker than one for three.
    if (!text.contains('.') && !text.contains(';') && !text.contains(':'))
        return symbol;
    const KeyParts parts = splitKey(text);
    const llvm::StringRef suffix = parts.suffix.split(".llvm.").first.split(".part.").first;
    return Name(llvm::StringRef(parts.symbol.data(), parts.symbol.size() + suffix.size()));
}

SourceGraph::SourceGraph(const Program& program) : hasSource_(pgolens::hasSource(program)) {
    indices_.reserve(program.distinct().size());
    for (const FunctionRef& function : program.distinct())
        addFunction(function);
    for (const std::shared_ptr<const Unit>& unit : program.units())
        for (const Name declaration : unit->declarations)
            add(sourceName(declaration).guid(), sourceName(declaration));
    linkCallers();
}

SourceGraph::SourceGraph(const Profile& profile, ProfileKind kind, const Program& namer) {
    switch (traitsOf(kind).records) {
    case RecordType::Counters: {
        const InstrRecords& records = recordsOf(profile, kind);
        for (std::size_t index = 0; index < records.size(); ++index) {
            const InstrHeadline headline = records.headline(index);
            const Name name = sourceName(Name(headline.key));
            add(name.guid(), name).hash = headline.hash;
        }
        break;
    }
    case RecordType::Samples:
        for (const SampleRecord& record : profile.sample->records)
            addSamples(record);
        break;
    case RecordType::Allocations:
        for (const MemRecord& record : profile.memory->records)
            for (const Allocation& allocation : record.allocations)
                addStack(allocation.stack, *profile.memory, namer);
        break;
    }
    linkCallers();
}

void SourceGraph::addStack(const MemStack& stack, const MemProfile& profile, const Program& namer) {
    for (const auto [index, frame] : llvm::enumerate(stack)) {
        const auto known = profile.names.find(frame.function);
        const Name name = known == profile.names.end() ? namer.nameOf(frame.function) : known->second;
        const Guid callee = index == 0 ? 0 : stack[index - 1].function;
        add(frame.function, name).calls.push_back({{frame.lineOffset, frame.column}, callee});
    }
}

const SourceFunction* SourceGraph::find(Guid guid) const {
    const auto found = indices_.find(guid);
    return found == indices_.end() ? nullptr : &functions_[found->second];
}

SourceFunction& SourceGraph::add(Guid guid, Name name) {
    const auto [entry, isNew] = indices_.try_emplace(guid, functions_.size());
    if (isNew)
        functions_.push_back({name, guid});
    return functions_[entry->second];
}

void SourceGraph::addFunction(FunctionRef function) {
    const FunctionSummary& summary = function.summary();
    const Name name = sourceName(summary.name);
    SourceFunction& own = add(name.guid(), name);
    // Further copies of an inline function add nothing.
    if (own.definition() && summary.linkage != Linkage::Local)
        return;
    if (!own.definition()) {
        own.host = function;
        own.isInlinedOnly = false;
        own.hash = summary.hash;
    }
    for (const CallLink& call : function.definition->links().calls) {
        const Name callee = sourceName(call.callee);
        if (call.kind == CallLink::Kind::Inlined)
            if (SourceFunction& inlinee = add(callee.guid(), callee); !inlinee.host) {
                inlinee.host = function;
                inlinee.isInlinedOnly = true;
            }
        const Name caller = call.caller.empty() ? name : sourceName(call.caller);
        if (call.hasPlace)
            add(caller.guid(), caller).calls.push_back({{call.lineOffset, call.column}, callee.guid()});
    }
}

void SourceGraph::addSamples(const SampleRecord& record) {
    const auto addCall = [this](const Symbol& caller, SampleLocation location, const Symbol& callee) {
        add(callee.guid, callee.name);
        add(caller.guid, caller.name).calls.push_back({{location.offset}, callee.guid});
    };
    if (SourceFunction& node = add(record.function.guid, record.function.name); record.checksum != 0)
        node.hash = record.checksum;
    for (const auto [index, frame] : llvm::enumerate(record.callers))
        addCall(frame.function, frame.callSite,
                index + 1 < record.callers.size() ? record.callers[index + 1].function : record.function);
    for (const BodySample& sample : record.body)
        for (const SymbolCount& target : sample.targets)
            addCall(record.function, sample.location, target.symbol);
    for (const SampleRecord& inlinee : record.inlinees) {
        addCall(record.function, inlinee.callSite, inlinee.function);
        addSamples(inlinee);
    }
}

void SourceGraph::linkCallers() {
    for (SourceFunction& caller : functions_) {
        sortUnique(caller.calls);
        caller.calls.shrink_to_fit();
        for (const SourceCall& call : caller.calls) {
            const auto callee = indices_.find(call.callee);
            if (callee == indices_.end())
                continue;
            std::vector<Guid>& callers = functions_[callee->second].callers;
            if (callers.empty() || callers.back() != caller.guid)
                callers.push_back(caller.guid);
        }
    }
}

const Scope* scopeOf(const SourceFunction& node) {
    if (!node.host)
        return nullptr;
    for (const Scope& scope : node.host->scopes)
        if (!node.isInlinedOnly || isScopeOf(scope, node))
            return &scope;
    return nullptr;
}

void forEachInstruction(const SourceFunction& node, const Function& host, bool withInlinees,
                        llvm::function_ref<void(const Instruction&)> visit) {
    std::optional<LocationId> copy;
    for (const Instruction& instruction : host.instructions) {
        const LocationId inlinedAt =
            instruction.location ? host[instruction.location].inlinedAt : LocationId();
        if (node.isInlinedOnly && !copy && inlinedAt &&
            isScopeOf(host[host[instruction.location].scope], node))
            copy = inlinedAt;
        if (node.isInlinedOnly ? copy == inlinedAt : withInlinees || !inlinedAt)
            visit(instruction);
    }
}

} // namespace pgolens
