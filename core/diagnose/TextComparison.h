#pragma once

#include "core/program/Program.h"

#include <llvm/ADT/DenseMap.h>

namespace pgolens {

/// What became of a function's tokens since training. Comments and white space do not count, and macros are
/// not expanded.
enum class TextChange : std::uint8_t {
    Same,
    /// The source was not to be had for one of the revisions.
    Unknown,
    Edited,
};

/// Compares the source text of today's functions with that of the baseline's.
class TextComparison {
public:
    TextComparison(const Program& baseline, const Program& today);

    /// Of one source function in today's code.
    TextChange ofSourceFunction(const Scope& today) const;
    /// Of a trained function with all that is inlined into it. `today` is null if today's code has it only
    /// inlined.
    TextChange ofFunction(const Function& trained, FunctionRef today) const;
    /// Whether any function of today's unit is known to be edited.
    bool isEdited(const Unit& today) const;

private:
    /// By name. Static functions and, without linkage names, overloads share one.
    using TextHashes = llvm::DenseMap<Name, llvm::SmallVector<std::uint32_t, 1>>;

    static TextHashes hashesOf(const Program& program);
    /// Nothing if the other revision lacks the function.
    static std::optional<TextChange> compare(const Scope& scope, const TextHashes& otherRevision);

    TextHashes trained_;
    TextHashes today_;
};

} // namespace pgolens
