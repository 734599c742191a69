#pragma once

#include "core/impact/CompiledUnit.h"
#include "core/load/FactCache.h"
#include "core/project/Inputs.h"
#include "core/support/Files.h"
#include "core/toolchain/clang/CompileObject.h"

#include <atomic>

namespace pgolens {

/// Compiles units with one profile, in worker processes and through the cache. Safe to use from several
/// threads.
class ProfiledBuild {
public:
    /// For the profile and the compiler of `match`.
    static Expected<std::unique_ptr<ProfiledBuild>> create(const Match& match, const Inputs& inputs,
                                                           Job& job);

    ProfiledBuild(TemporaryFolder folder, std::string origin)
        : folder_(std::move(folder)), origin_(std::move(origin)) {}
    ProfiledBuild(const ProfiledBuild&) = delete;
    ProfiledBuild& operator=(const ProfiledBuild&) = delete;
    ~ProfiledBuild();

    /// The unit must have a command of clang's.
    Expected<CompiledUnit> compile(const Unit& unit, const Job& job);

private:
    TemporaryFolder folder_;
    /// What the user knows the profile as.
    std::string origin_;
    BuildProfile profile_;
    std::optional<FactCache> cache_;
    std::atomic<bool> hasStored_ = false;
};

} // namespace pgolens
