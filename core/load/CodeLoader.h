#pragma once

#include "core/load/CodeOptions.h"
#include "core/program/Program.h"
#include "core/support/Job.h"

#include <set>

namespace pgolens {

class OutputGroup;

/// What CODE arguments stand for. Nothing has been run yet.
struct CodeList {
    std::vector<UnitSource> units;
    std::vector<std::string> snapshots;
    /// The compile databases and Cargo manifests that `units` came from.
    std::vector<std::string> databases;
    /// What else was read to list them, such as response files.
    std::vector<std::string> otherFiles;
    /// Entries that cannot be used, such as a command for another compiler.
    std::vector<FailedUnit> failedUnits;
    /// Facts of an earlier load, at the stage that is now wanted, which still hold and are not read again.
    std::vector<std::shared_ptr<const Unit>> known;

    /// Every file named above, so that none is overwritten and all can be watched.
    std::vector<std::string> files() const;
};

/// `paths` are IR files, folders of them, descriptions of builds or their folders, and snapshots.
Expected<CodeList> listCode(llvm::ArrayRef<std::string> paths, const CodeOptions& options);

/// Puts their units in place of the builds that have to run to find them, as those of Cargo do. Loading does
/// this by itself.
Expected<CodeList> runWholeBuilds(CodeList code, const CodeOptions& options, Job& job);

/// The units of one compile command, which runs in the working folder. It may have none; if it has any,
/// `object` is set to the file that it writes.
Expected<CodeList> listCommand(llvm::ArrayRef<std::string> command, const CodeOptions& options,
                               std::string& object);

/// Extracts the units in worker processes, through the cache. A unit that fails is in `failedUnits()`.
Expected<std::shared_ptr<const Program>> loadProgram(const CodeList& code, Stage stage,
                                                     const CodeOptions& options, Job& job);

/// Saves programs of different stages in one snapshot, with the digests of the profiles that they fit.
Error saveSnapshot(llvm::ArrayRef<std::shared_ptr<const Program>> programs,
                   llvm::ArrayRef<std::string> profileDigests, const std::string& path);
/// The same, as one of several outputs.
Error saveSnapshot(llvm::ArrayRef<std::shared_ptr<const Program>> programs,
                   llvm::ArrayRef<std::string> profileDigests, const std::string& path, OutputGroup& outputs);

/// The stages that each of the code's snapshots has facts for.
Expected<std::vector<std::set<Stage>>> stagesOfSnapshots(const CodeList& code);
/// Whether a snapshot with these stages is of a link's temporaries, and so says nothing of the other stages.
bool holdsOnlyLink(const std::set<Stage>& stages);

/// Saves the code's facts at `stages`, and joins the snapshots among it. If units fail, they are returned and
/// nothing is written.
Expected<std::vector<FailedUnit>> snapshotCode(const CodeList& code, const std::set<Stage>& stages,
                                               llvm::ArrayRef<std::string> profileDigests,
                                               const std::string& path, const CodeOptions& options, Job& job);

} // namespace pgolens
