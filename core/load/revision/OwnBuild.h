#pragma once

#include "core/git/Repository.h"
#include "core/load/CodeLoader.h"
#include "core/program/Overlay.h"

namespace pgolens {

/// The words of one of `CodeOptions::configure`.
std::vector<std::string> wordsOfConfigureCommand(llvm::StringRef command);

/// Lists a revision's code by its own build description, in a temporary copy of its tree in which
/// `options.configure` has run. What that generated is added to `overlay`, and compile commands get the
/// checkout's paths.
Expected<CodeList> listOwnBuild(const Tree& tree, const std::shared_ptr<Overlay>& overlay,
                                const CodeList& today, const CodeOptions& options, Job& job);

} // namespace pgolens
