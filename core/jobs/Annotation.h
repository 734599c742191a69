#pragma once

#include "core/fold/FoldGroup.h"
#include "core/project/Inputs.h"

namespace pgolens {

struct AnnotateOptions {
    /// Load the repaired profiles in place of the given ones.
    bool repair = false;
    /// Act on value profiles: promote indirect calls, and specialise memory operations by size.
    bool promote = false;
    bool mergeFunctions = false;
    /// Add `llvm.stats`. Only sample profiles have those figures.
    bool persistStaleness = false;
    /// Write `.ll` files into a folder. Without it, only units that were given as `.ll` are text.
    bool text = false;
    /// Files beside the inputs that no output may replace, such as the project file.
    std::vector<std::string> otherInputs;
};

struct Export {
    /// What was written, in the order of the units.
    std::vector<std::string> files;
    std::vector<FailedUnit> failedUnits;
    /// LLVM's warnings and other notes, one line each.
    std::vector<std::string> warnings;
    std::vector<FoldGroup> foldedGroups;
    /// Over all units, before folding: definitions with an entry count, and calls with a MemProf hint.
    std::uint64_t countedFunctions = 0;
    std::uint64_t hintedAllocations = 0;
};

/// Loads the profiles into the code as the compiler does, and writes the IR to `output`: a `.ll` or `.bc`
/// file or "-" for one unit, or else a folder. A unit that fails is listed, and the others are still written,
/// unless the profiles are to be repaired. No input is ever overwritten.
Expected<Export> exportAnnotated(const Inputs& inputs, const Decisions& decisions,
                                 const AnnotateOptions& options, const std::string& output, Job& job);

/// One unit's IR as text, annotated with the profile layer of `match`.
Expected<std::string> annotatedText(const UnitSource& unit, const Match& match, const ProfileOptions& options,
                                    Job& job);

struct FoldPreview {
    /// Those that save most come first. Groups that are kept apart are among them.
    std::vector<FoldGroup> groups;
    std::vector<FailedUnit> failedUnits;
};

/// What `exportAnnotated` would fold with `mergeFunctions`. Nothing is written.
Expected<FoldPreview> previewFolding(const Inputs& inputs, const Decisions& decisions,
                                     const AnnotateOptions& options, Job& job);

} // namespace pgolens
