#pragma once

#include "core/load/CodeLoader.h"

#include <map>

namespace pgolens {

/// Code that is loaded once for each stage at which it is needed.
class StagedCode {
public:
    StagedCode(std::vector<std::string> paths, CodeOptions options)
        : paths_(std::move(paths)), options_(std::move(options)) {}

    const std::vector<std::string>& paths() const { return paths_; }
    /// Null without paths.
    Expected<std::shared_ptr<const Program>> at(Stage stage, Job& job);
    /// Those of every stage that was loaded.
    std::vector<FailedUnit> failedUnits() const;

private:
    std::vector<std::string> paths_;
    CodeOptions options_;
    std::map<Stage, std::shared_ptr<const Program>> programs_;
};

} // namespace pgolens
