#pragma once

#include "core/load/CodeLoader.h"
#include "core/project/Inputs.h"

namespace pgolens {

/// Where one unit's annotated IR goes.
struct AnnotatedFile {
    std::string path;
    bool text = false;
};

/// Whether `output` stands for one file or the standard output, and not for a folder.
bool namesOneFile(llvm::StringRef output);

/// One for each unit, and none of them an input. In a folder, they are all text if `text` is set.
Expected<std::vector<AnnotatedFile>> planFiles(const Inputs& inputs, const CodeList& code,
                                               const std::string& output, bool text,
                                               llvm::ArrayRef<std::string> otherInputs);

} // namespace pgolens
