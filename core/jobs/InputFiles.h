#pragma once

#include "core/load/CodeLoader.h"
#include "core/project/Inputs.h"

namespace pgolens {

/// What a user's inputs stand for. Nothing has been run yet.
struct InputList {
    /// Every file that is read, so that none is overwritten and all can be watched.
    std::vector<std::string> files;
    /// The units and compile databases of the code and the baseline together, and as units without a source
    /// file the commands that configure a revision.
    CodeList code;
};

Expected<InputList> listInputs(const Inputs& inputs);

/// Fails if one of `outputs` is read for `inputs`, or is one of `otherInputs`, such as the project file.
/// It fails too if two of them are one file, or if one is bound not to be written.
Error checkOutputs(llvm::ArrayRef<std::string> outputs, const Inputs& inputs,
                   llvm::ArrayRef<std::string> otherInputs);

} // namespace pgolens
