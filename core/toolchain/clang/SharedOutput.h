#pragma once

#include "core/program/Stage.h"
#include "core/toolchain/clang/FrontEndJob.h"

namespace pgolens {

/// What one stage's run of the front end leaves for other stages of the unit, whose flags change only the
/// passes.
class SharedOutput {
public:
    /// `folder` is `UnitSource::sharedFolder`.
    SharedOutput(const std::string& folder, FrontEndJob job, Stage stage);

    /// Copies an earlier stage's bitcode to `bitcode`, and gives the files that it came from. Nothing if no
    /// earlier stage has the same front end.
    std::optional<std::vector<std::string>> take(const std::string& bitcode) const;
    /// A failure only costs time.
    void leave(const std::string& bitcode, llvm::ArrayRef<std::string> files) const;

private:
    /// Empty if nothing is shared.
    std::string stem_;
};

} // namespace pgolens
