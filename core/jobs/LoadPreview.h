#pragma once

#include "core/jobs/Analysis.h"
#include "core/load/LoadWatcher.h"

namespace pgolens {

/// What can be said of profiles while their code is still being read. Safe to use from several threads.
class LoadPreview final : public LoadWatcher {
public:
    explicit LoadPreview(MatchOptions options) : options_(std::move(options)) {}

    void setLayers(std::vector<ProfileLayer> layers);
    std::vector<std::uint64_t> weightsOf(llvm::ArrayRef<UnitSource> units, const Job& job) override;
    void arrived(Stage stage, const std::shared_ptr<const Unit>& unit) override;

    /// Whether `analyses` would give something else than it last did.
    bool hasNews() const { return hasNews_; }
    /// One for each layer, against the units so far. Weight that a later unit could claim is `Unknown`. They
    /// have no diagnoses, and cannot be repaired.
    std::vector<Analysis> analyses(Job& job);

private:
    const MatchOptions options_;
    std::mutex mutex_;
    std::vector<ProfileLayer> layers_;
    std::map<Stage, std::vector<std::shared_ptr<const Unit>>> units_;
    std::atomic<bool> hasNews_ = false;
};

} // namespace pgolens
