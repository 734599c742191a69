#pragma once

#include "core/profile/Profile.h"
#include "core/program/Program.h"

#include <unordered_map>

namespace pgolens {

/// A call as the source has it, whether or not the compiler has inlined it.
struct OutlineCall {
    std::uint32_t lineOffset = 0;
    std::uint32_t column = 0;
    /// 0 for an indirect call.
    Guid callee = 0;
    auto operator<=>(const OutlineCall&) const = default;
};

/// A source-level function, with what is known of it from code or from a profile.
struct Outline {
    /// Empty if only the GUID is known.
    Name name;
    Guid guid = 0;
    /// Its own definition, else a function that it is inlined into. None if no body is known.
    FunctionRef host;
    bool isInlinedOnly = false;
    /// The CFG hash or probe checksum; 0 if unknown.
    std::uint64_t hash = 0;
    /// In source order.
    std::vector<OutlineCall> calls;
    std::vector<Guid> callers;

    FunctionRef definition() const { return isInlinedOnly ? FunctionRef() : host; }
};

/// The source-level call graph of one revision. Inlining does not change it, so two revisions can be
/// compared.
class Outlines {
public:
    explicit Outlines(const Program& program);
    /// What a profile tells of the code that was trained, for want of a baseline.
    Outlines(const Profile& profile, ProfileKind kind, const Program& namer);

    const std::vector<Outline>& all() const { return outlines_; }
    const Outline* find(Guid guid) const;

private:
    /// The reference lasts until the next call.
    Outline& add(Guid guid, Name name);
    void addFunction(FunctionRef function);
    void addSamples(const SampleRecord& record);
    void linkCallers();

    std::vector<Outline> outlines_;
    std::unordered_map<Guid, std::uint32_t> indices_;
};

/// A symbol or key as source-level profiles name it: without its file, and without what the optimiser
/// appended.
Name sourceName(Name symbol);

/// Where a function is in the source; null without code or debug information.
const Scope* scopeOf(const Outline& outline);

/// The sorted fingerprints of a function's own instructions. Empty if no body is known.
std::vector<std::uint32_t> bodyTokens(const Outline& outline);

} // namespace pgolens
