#pragma once

#include <llvm/ADT/Twine.h>
#include <llvm/Support/Error.h>

namespace pgolens {

using llvm::Error;
using llvm::Expected;

/// An error in the user's terms. With a diagnosis, the message ends with its id, as in "[truncated]".
Error problem(const llvm::Twine& message, llvm::StringRef diagnosis = {});

/// "PATH: CAUSE [diagnosis]".
Error fileProblem(const llvm::Twine& path, const llvm::Twine& cause, llvm::StringRef diagnosis = {});

} // namespace pgolens
