#pragma once

#include "core/profile/Profile.h"
#include "core/program/Program.h"
#include "core/support/GuidMap.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <vector>

namespace pgolens {

/// Where a profile puts a call in its function. Each kind of profile leaves one of the last two fields 0.
struct CallPlace {
    /// The line's distance from the function's first, or a probe's id.
    std::uint32_t offset = 0;
    std::uint32_t column = 0;
    std::uint32_t discriminator = 0;

    static CallPlace of(SampleLocation location) { return {location.offset, 0, location.discriminator}; }
    SampleLocation sampleLocation() const { return {offset, discriminator}; }
    auto operator<=>(const CallPlace&) const = default;
};

/// A call as the source has it, whether or not the compiler has inlined it.
struct SourceCall {
    CallPlace place;
    /// 0 for an indirect call.
    Guid callee = 0;

    auto operator<=>(const SourceCall&) const = default;
};

/// A source-level function, with what is known of it from code or from a profile.
struct SourceFunction {
    /// Empty if only the GUID is known.
    Name name;
    Guid guid = 0;
    /// Its own definition, else a function that it is inlined into. None if no body is known.
    FunctionRef host;
    bool isInlinedOnly = false;
    /// The CFG hash or probe checksum; 0 if unknown.
    std::uint64_t hash = 0;
    /// In source order.
    std::vector<SourceCall> calls;
    std::vector<Guid> callers;

    FunctionRef definition() const { return isInlinedOnly ? FunctionRef() : host; }
};

/// The source-level call graph of one revision. Inlining does not change it, so two revisions can be
/// compared.
class SourceGraph {
public:
    explicit SourceGraph(const Program& program);
    /// What a profile tells of the code that was trained, for want of a baseline.
    SourceGraph(const Profile& profile, ProfileKind kind, const Program& namer);

    const std::vector<SourceFunction>& all() const { return functions_; }
    const SourceFunction* find(Guid guid) const;
    /// Whether it comes from facts that have hashes of the source.
    bool hasSource() const { return hasSource_; }

private:
    /// The reference lasts until the next call.
    SourceFunction& add(Guid guid, Name name);
    void addFunction(FunctionRef function);
    void addSamples(const SampleRecord& record);
    void addStack(const MemStack& stack, const MemProfile& profile, const Program& namer);
    void linkCallers();

    std::vector<SourceFunction> functions_;
    GuidMap<std::uint32_t> indices_;
    bool hasSource_ = false;
};

/// A symbol or key as source-level profiles name it: without its file, and without what the optimiser
/// appended.
Name sourceName(Name symbol);

/// Where a function is in the source; null without code or debug information.
const Scope* scopeOf(const SourceFunction& node);

/// Visits a function's instructions, in its host's body. Of one that is only inlined, those of the first
/// copy.
void forEachInstruction(const SourceFunction& function, const Function& host, bool withInlinees,
                        llvm::function_ref<void(const Instruction&)> visit);

} // namespace pgolens
