#pragma once

#include "core/program/Stage.h"
#include "core/support/Problem.h"
#include "core/toolchain/clang/FrontEndJob.h"

#include <set>

namespace pgolens {

/// What the compiler plugin is to save in one compilation. A launcher leaves it in the plugin's folder.
struct PluginOrder {
    FrontEndJob job;
    std::set<Stage> stages;
};

/// The stages at which the job makes or loads a profile. With LTO the CS stage is among them, and is empty.
std::set<Stage> stagesRunBy(const FrontEndJob& job);

Error writeOrder(const PluginOrder& order, llvm::StringRef folder);
Expected<PluginOrder> readOrder(llvm::StringRef folder);

/// Where the plugin puts the snapshot that was ordered.
std::string orderedSnapshotIn(llvm::StringRef folder);

} // namespace pgolens
