#pragma once

#include "core/fold/FunctionProfile.h"

#include <llvm/IR/ModuleSlotTracker.h>

#include <unordered_map>

namespace pgolens {

/// Puts into plain values what folding did to a group's profile.
class GroupDescriber {
public:
    /// Make it before folding, while the module still has all its names.
    explicit GroupDescriber(const llvm::Module& module);

    /// Sets the group's warning and, if `withInstructions`, its instructions and target names.
    /// `profiles` are those of its members, and `body` holds their sum. The module must change no more.
    void describe(FoldGroup& group, llvm::Function& body, llvm::ArrayRef<FunctionProfile> profiles,
                  bool withInstructions);

private:
    std::string textOf(const llvm::Instruction& instruction);
    void nameTargets(FoldGroup& group, const InstructionProfile& profile) const;

    llvm::ModuleSlotTracker slots_;
    std::unordered_map<Guid, std::string> names_;
};

} // namespace pgolens
