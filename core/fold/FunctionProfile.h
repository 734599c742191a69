#pragma once

#include "core/fold/FoldGroup.h"

#include <llvm/ADT/DenseSet.h>

namespace llvm {
class Function;
class Instruction;
class MDNode;
class ProfileSummaryInfo;
class TargetLibraryInfo;
class Use;
class Value;
} // namespace llvm

namespace pgolens {

/// The attributes that either the source or the instrumentation loader may give a function.
struct Temperature {
    bool cold = false;
    bool inlineHint = false;

    static Temperature of(const llvm::Function& function);
    void addTo(llvm::Function& function) const;
    void removeFrom(llvm::Function& function) const;
};

/// All that a profile says about one function, in a form that outlives the function.
struct FunctionProfile {
    struct Site {
        InstructionProfile given;
        InstructionProfile absolute;
    };

    std::optional<std::uint64_t> entryCount;
    bool isSynthetic = false;
    /// What a sample profile asks ThinLTO to import.
    llvm::DenseSet<Guid> imports;
    /// In depth-first order. Empty without an entry count.
    std::vector<std::uint64_t> blockCounts;
    /// By the place of the instruction in `instructionsInOrder`.
    std::map<std::size_t, Site> sites;
    Temperature fromLoader;

    /// Leaves `fromLoader` empty.
    static FunctionProfile of(llvm::Function& function, const llvm::TargetLibraryInfo& library);
    /// Empty where the instruction has no profile.
    const Site& at(std::size_t place) const;
    std::uint64_t maxBlockCount() const;
};

/// Gives `body` the sum of the profiles of the twins that it stands for, with the attributes that follow.
void writeSum(llvm::Function& body, llvm::ArrayRef<FunctionProfile> twins,
              const llvm::ProfileSummaryInfo& summary);

/// Takes out of a function's instructions what differs between twins only because of profiling: `!prof`, and
/// the ids of pseudo probes.
class HiddenProfile {
public:
    explicit HiddenProfile(llvm::Function& function);
    /// The instructions must still exist.
    void restore() const;

private:
    std::vector<std::pair<llvm::Instruction*, llvm::MDNode*>> metadata_;
    std::vector<std::pair<llvm::Use*, llvm::Value*>> probeArguments_;
};

} // namespace pgolens
