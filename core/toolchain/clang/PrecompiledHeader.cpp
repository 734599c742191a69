#include "core/toolchain/clang/PrecompiledHeader.h"

#include "core/support/Files.h"
#include "core/toolchain/clang/Macros.h"

#include <llvm/Support/FileSystem.h>

namespace pgolens {

namespace fs = llvm::sys::fs;

std::optional<PrecompiledHeader> PrecompiledHeader::of(const FrontEndJob& job) {
    const std::string path = job.valueOf("-include-pch");
    // Without clang's own checks, other flags or macros would go unnoticed.
    if (!fs::is_regular_file(path) ||
        job.has({"-pch-through-*", "-fno-validate-pch", "-fallow-pch-with-*", "-fmodules"}))
        return std::nullopt;
    return PrecompiledHeader(absolutePath(path));
}

bool PrecompiledHeader::isSystemHeader() const {
    return declaresSystemHeader(llvm::StringRef(path_).rsplit('.').first.str());
}

bool PrecompiledHeader::wasValid(llvm::ArrayRef<std::string> files, const std::string& source) const {
    // Clang lists the header's own files first. It compares their dates only unless it is told not to, and
    // never those of system headers.
    const auto* const own =
        llvm::find_if(files, [&](const std::string& file) { return fs::equivalent(file, source); });
    fs::file_status built;
    if (own == files.end() || own - files.begin() < 2 || fs::status(path_, built))
        return false;
    const auto isNewer = [&built](const std::string& file) {
        fs::file_status status;
        return fs::status(file, status) || status.getLastModificationTime() > built.getLastModificationTime();
    };
    return std::none_of(files.begin(), own, isNewer) && llvm::none_of(files, [this](const std::string& file) {
               return file != path_ && testsProfileFlags(file);
           });
}

} // namespace pgolens
