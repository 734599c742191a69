#pragma once

#include "core/profile/InstrProfile.h"

#include <llvm/Support/JSON.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace pgolens {

/// An instruction's `!prof` metadata. Both lists are empty if it has none.
struct InstructionProfile {
    /// Branch weights: one for each successor or arm, or one for a call.
    std::vector<std::uint64_t> weights;
    /// The weights come from a hint in the source.
    bool isExpected = false;

    /// Set for a value profile.
    std::optional<ValueKind> valueKind;
    /// Includes the values that are not listed.
    std::uint64_t total = 0;
    /// Heaviest first.
    std::vector<ValueCount> values;

    bool empty() const { return weights.empty() && !valueKind; }
    bool operator==(const InstructionProfile&) const = default;
};

enum class FoldMethod : std::uint8_t {
    /// It holds the group's code.
    Kept,
    Erased,
    Alias,
    /// Its body is now a tail call.
    Thunk,
};

struct FoldMember {
    std::string symbol;
    FoldMethod method = FoldMethod::Kept;
    /// Before folding.
    std::optional<std::uint64_t> entryCount;
};

/// An instruction that has a profile in at least one member.
struct FoldedInstruction {
    /// As in IR, without metadata.
    std::string text;
    /// In the first member's source; empty and 0 without debug information.
    std::string file;
    std::uint32_t line = 0;
    /// One for each of the group's members.
    std::vector<InstructionProfile> before;
    InstructionProfile after;
    /// The members that ran it sent it very different ways.
    bool differs = false;
};

/// Identical functions of one unit, and what folding makes of them.
struct FoldGroup {
    /// The module's source file.
    std::string unit;
    /// Where all can be interposed, none is `Kept`: the code moves to a private function.
    std::vector<FoldMember> members;
    /// The size of one member, and what folding saves, in IR instructions.
    std::uint64_t size = 0;
    std::uint64_t saved = 0;
    /// After folding.
    std::optional<std::uint64_t> entryCount;
    std::vector<FoldedInstruction> instructions;
    /// The names of the targets in its value profiles, where the unit knows them.
    std::map<Guid, std::string> targetNames;
    /// In words; empty unless the members behave very differently.
    std::string warning;
    /// A member is in `Decisions::keptApart`, so all this is only what folding would do.
    bool isKeptApart = false;
};

/// "kept", "erased", "alias" or "thunk".
llvm::StringRef methodName(FoldMethod method);

llvm::json::Value toJSON(const FoldGroup& group);
bool fromJSON(const llvm::json::Value& value, FoldGroup& group, llvm::json::Path path);

} // namespace pgolens
