#pragma once

#include "core/repair/Recovery.h"
#include "core/support/Job.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace pgolens {

/// A difference between the trained and today's code that the facts of both show.
struct CodeChange {
    enum class Kind : std::uint8_t {
        /// A word of the name differs.
        Rename,
        /// The types in the name differ, or more than one word does.
        OtherName,
        /// The name is gone, and repair has no partner for it.
        Removal,
        /// An `#if` within the function tests a macro whose definition differs.
        Macro,
        /// The function's tokens differ, or its code does where they are not known.
        Edit,
        /// They are the same, but stand at other lines or columns.
        Shift,
        /// They are the same, but compile to other code.
        Expansion,
    };

    Kind kind = Kind::Edit;
    /// What all losses to this change have in common, in a few words: "Edit of parse".
    std::string title;
    /// The same as a sentence.
    std::string fact;
    /// The changed function's lines: today's, or the trained ones if it is gone. 0 where they are not known.
    Name directory;
    Name file;
    std::uint32_t firstLine = 0;
    std::uint32_t lastLine = 0;
};

/// The change behind one function's loss.
struct LossCause {
    FunctionId function;
    std::uint64_t loss = 0;
    CodeChange change;
    /// In sentences: the change, and how it reaches this function.
    std::string explanation;
    /// The function that changed, if that is another one of the match.
    FunctionId culprit;
    /// Something else that could explain the loss has changed too.
    bool hasRivals = false;
};

/// In the order of the proposals, without those for which no change is found. `baseline` may be null; names
/// are then all that can be compared.
std::vector<LossCause> findLossCauses(const Recovery& recovery, const Program* baseline, Job& job);

} // namespace pgolens
