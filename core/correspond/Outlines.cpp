#include "core/correspond/Outlines.h"

#include "core/support/Demangle.h"

namespace pgolens {
namespace {

template <typename T>
void sortUnique(std::vector<T>& values) {
    llvm::sort(values);
    values.erase(llvm::unique(values), values.end());
}

/// The source-level function that holds a location. The outermost one goes by its symbol.
Name ownerOf(const Function& function, const Location& location) {
    return sourceName(location.inlinedAt ? function[location.scope].function : function.name);
}

bool isScopeOf(const Scope& scope, const Outline& outline) {
    return scope.function == outline.name || (scope.function.text().starts_with(outline.name.text()) &&
                                              sourceName(scope.function) == outline.name);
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

Outlines::Outlines(const Program& program) {
    indices_.reserve(program.functions().size());
    for (const FunctionRef& function : program.functions())
        addFunction(function);
    for (const std::shared_ptr<const Unit>& unit : program.units())
        for (const Name declaration : unit->declarations)
            add(sourceName(declaration).guid(), sourceName(declaration));
    linkCallers();
}

Outlines::Outlines(const Profile& profile, ProfileKind kind, const Program& namer) {
    if (kind == ProfileKind::Instr) {
        const InstrRecords& records = *profile.instr->records;
        for (std::size_t index = 0; index < records.size(); ++index) {
            const InstrHeadline headline = records.headline(index);
            const Name name = sourceName(Name(headline.key));
            add(name.guid(), name).hash = headline.hash;
        }
    } else if (kind == ProfileKind::MemProf) {
        for (const MemRecord& record : profile.memory->records)
            for (const Allocation& allocation : record.allocations)
                for (const auto [index, frame] : llvm::enumerate(allocation.stack)) {
                    const auto known = profile.memory->names.find(frame.function);
                    const Name name =
                        known == profile.memory->names.end() ? namer.nameOf(frame.function) : known->second;
                    const Guid callee = index == 0 ? 0 : allocation.stack[index - 1].function;
                    add(frame.function, name).calls.push_back({frame.lineOffset, frame.column, callee});
                }
    } else {
        for (const SampleRecord& record : profile.sample->records)
            addSamples(record);
    }
    linkCallers();
}

const Outline* Outlines::find(Guid guid) const {
    const auto found = indices_.find(guid);
    return found == indices_.end() ? nullptr : &outlines_[found->second];
}

Outline& Outlines::add(Guid guid, Name name) {
    const auto [entry, isNew] = indices_.try_emplace(guid, outlines_.size());
    if (isNew)
        outlines_.push_back({name, guid});
    return outlines_[entry->second];
}

void Outlines::addFunction(FunctionRef function) {
    const Name name = sourceName(function->name);
    Outline& own = add(name.guid(), name);
    // Further copies of an inline function add nothing.
    if (own.definition() && function->linkage != Linkage::Local)
        return;
    if (!own.definition()) {
        own.host = function;
        own.isInlinedOnly = false;
        own.hash = function->hash;
    }
    const auto addCall = [&](const Location& location, Name callee) {
        const Name caller = ownerOf(*function, location);
        add(caller.guid(), caller)
            .calls.push_back({function->lineOffset(location), location.column, callee.guid()});
    };
    for (const Location& location : function->locations) {
        if (!location.inlinedAt)
            continue;
        const Name inlinee = ownerOf(*function, location);
        Outline& outline = add(inlinee.guid(), inlinee);
        if (!outline.host) {
            outline.host = function;
            outline.isInlinedOnly = true;
        }
        addCall((*function)[location.inlinedAt], inlinee);
    }
    for (const auto [index, site] : llvm::enumerate(function->sites)) {
        if (site.kind != SiteKind::Call && site.kind != SiteKind::IndirectCall)
            continue;
        const Name callee = sourceName(site.callee);
        if (site.location)
            addCall((*function)[site.location], callee);
        else if (function->scopes.empty())
            add(name.guid(), name).calls.push_back({static_cast<std::uint32_t>(index), 0, callee.guid()});
    }
}

void Outlines::addSamples(const SampleRecord& record) {
    const auto addCall = [this](const Symbol& caller, SampleLocation location, const Symbol& callee) {
        add(callee.guid, callee.name);
        add(caller.guid, caller.name).calls.push_back({location.offset, 0, callee.guid});
    };
    if (Outline& outline = add(record.function.guid, record.function.name); record.checksum != 0)
        outline.hash = record.checksum;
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

void Outlines::linkCallers() {
    for (Outline& caller : outlines_) {
        sortUnique(caller.calls);
        caller.calls.shrink_to_fit();
        for (const OutlineCall& call : caller.calls) {
            const auto callee = indices_.find(call.callee);
            if (callee == indices_.end())
                continue;
            std::vector<Guid>& callers = outlines_[callee->second].callers;
            if (callers.empty() || callers.back() != caller.guid)
                callers.push_back(caller.guid);
        }
    }
}

const Scope* scopeOf(const Outline& outline) {
    if (!outline.host)
        return nullptr;
    for (const Scope& scope : outline.host->scopes)
        if (!outline.isInlinedOnly || isScopeOf(scope, outline))
            return &scope;
    return nullptr;
}

std::vector<std::uint32_t> bodyTokens(const Outline& outline) {
    std::vector<std::uint32_t> tokens;
    if (!outline.host)
        return tokens;
    const Function& host = *outline.host;
    // Of an inlined function only the first copy counts.
    std::optional<LocationId> copy;
    for (const Instruction& instruction : host.instructions) {
        const LocationId inlinedAt =
            instruction.location ? host[instruction.location].inlinedAt : LocationId();
        if (outline.isInlinedOnly && !copy && inlinedAt &&
            isScopeOf(host[host[instruction.location].scope], outline))
            copy = inlinedAt;
        if (outline.isInlinedOnly ? copy == inlinedAt : !inlinedAt)
            tokens.insert(tokens.end(), {instruction.shape, instruction.detail});
    }
    llvm::sort(tokens);
    return tokens;
}

} // namespace pgolens
