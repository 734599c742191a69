#pragma once

// What the compiler plugin shares with the rest of pgolens. Its loader can use nothing of LLVM's.
namespace pgolens {

constexpr const char* pluginFileName = "pgolens-plugin.so";

/// The environment variable by which pgolens, as a launcher, gives the plugin a folder to work in.
constexpr const char* pluginFolderVariable = "PGOLENS_PLUGIN_FOLDER";

} // namespace pgolens
