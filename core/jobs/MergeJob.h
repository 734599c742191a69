#pragma once

#include "core/load/CodeOptions.h"
#include "core/load/ProfileFiles.h"
#include "core/repair/Recovery.h"

namespace pgolens {

struct MergeInput {
    /// A profile, or a folder of them at any depth.
    std::string path;
    /// At least 1.
    std::uint64_t weight = 1;
    /// The code that it was trained on. It needs `MergeRequest::code`.
    std::vector<std::string> baselines;
};

struct MergeRequest {
    std::vector<MergeInput> inputs;
    std::string output;
    ProfileFormat format = ProfileFormat::Binary;
    /// By default that of the code's compiler, if there is code.
    std::optional<unsigned> indexVersion;
    /// Leaves out the instrumentation records of functions that never ran.
    bool isSparse = false;
    /// Leaves out the files that cannot be read, where otherwise the first of them fails the merge, and the
    /// records with a corrupt count, which otherwise are only named.
    bool skipBad = false;
    /// Its `kind` takes that layer alone from each input.
    ProfileOptions profileOptions;

    /// Today's code. With it, each input is repaired before it is merged, and all of it must be readable.
    std::vector<std::string> code;
    CodeOptions codeOptions;
    RecoveryOptions recoveryOptions;
    /// They hold for every input.
    Decisions decisions;
    /// Files beside the inputs that the output may not replace, such as the project file.
    std::vector<std::string> otherInputs;
};

struct MergeOutcome {
    /// The files that went into the output.
    std::vector<std::string> merged;
    /// One message for each file that was left out; it names the file and the cause.
    std::vector<std::string> skipped;
    /// What could not be added up, and what repair moved, in words.
    std::vector<std::string> notes;
    /// The version that was asked for, or that the compiler of the code reads.
    std::optional<unsigned> indexVersion;
    /// One sentence: "merged 3 files into out.profdata, which holds an instrumentation profile".
    std::string summary;
};

/// Reads the inputs, adds them up, and writes the output, which may not be one of them.
Expected<MergeOutcome> mergeProfileFiles(const MergeRequest& request, Job& job);

/// The files that an input stands for, sorted.
Expected<std::vector<std::string>> listProfiles(const std::string& path);

} // namespace pgolens
