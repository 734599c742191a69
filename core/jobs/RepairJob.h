#pragma once

#include "core/jobs/Analysis.h"
#include "core/load/ProfileFiles.h"

namespace pgolens {

/// Fails, with each unit's error, if there is any.
Error checkAllUnitsRead(llvm::ArrayRef<FailedUnit> failedUnits);

struct RepairedProfile {
    Profile profile;
    /// The analyses from which the layers were repaired.
    std::vector<Analysis> layers;
    /// Those that they were repaired under, with the top-up.
    RecoveryOptions options;
    /// What else became of the profile, in sentences.
    std::vector<std::string> notes;
};

/// One profile with each analysed layer repaired. All `layers` must be of one file. It is an error if none of
/// them can be repaired, or if a unit of the code could not be read.
Expected<RepairedProfile> repairLayers(std::vector<Analysis> layers, const Inputs& inputs,
                                       const Decisions& decisions, Job& job);

/// The same for a profile that is only looked at, and so also where a unit could not be read.
Expected<RepairedProfile> previewRepair(std::vector<Analysis> layers, const Inputs& inputs,
                                        const Decisions& decisions, Job& job);

/// What the compiler makes of the layer of `analysis` once it is repaired. A CS layer is repaired on top of
/// its first layer, whose analysis is looked for among `open`.
Expected<std::shared_ptr<const Match>> repairedMatch(const Analysis& analysis,
                                                     llvm::ArrayRef<std::shared_ptr<const Analysis>> open,
                                                     Inputs inputs, const Decisions& decisions, Job& job);

/// What `repair` writes.
struct RepairRequest {
    std::string output;
    ProfileFormat format = ProfileFormat::Binary;
    /// By default that of the code's compiler.
    std::optional<unsigned> indexVersion;
    /// If not empty, also the renames for `-fprofile-remapping-file`.
    std::string remapFile;
    /// If not empty, also today's code, as the repaired profile's baseline.
    std::string snapshot;
    /// If not empty, a profile of a short run of today's code, which replaces the estimates.
    std::string topUp;
    /// If not empty, a function that the caller will explain. Nothing is written if there is none of that
    /// name.
    std::string explained;
    /// Files beside the inputs that no output may replace, such as the project file.
    std::vector<std::string> otherInputs;
};

/// Repairs the one profile of `inputs`, and writes it, unless the code's compiler could not use the result.
/// `layers` are that profile's analyses where the caller has them; else they are made.
Expected<RepairedProfile> repairProfileFile(const Inputs& inputs, const Decisions& decisions,
                                            const RepairRequest& request, Job& job,
                                            std::vector<Analysis> layers = {});

} // namespace pgolens
