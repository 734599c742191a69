#pragma once

#include "core/profile/MemProfile.h"
#include "core/profile/SampleProfile.h"
#include "core/support/Problem.h"

// How sample and MemProf profiles travel between pgolens and its workers. These files are never kept.
namespace pgolens {

Error writeTransfer(const SampleProfile& profile, llvm::StringRef path);
Error writeTransfer(const MemProfile& profile, llvm::StringRef path);

/// `Layer` is `SampleProfile` or `MemProfile`. Any malformed content is an error.
template <typename Layer>
Expected<std::shared_ptr<const Layer>> parseTransfer(llvm::StringRef bytes);
template <typename Layer>
Expected<std::shared_ptr<const Layer>> readTransfer(llvm::StringRef path);

} // namespace pgolens
