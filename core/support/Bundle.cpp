#include "core/support/Bundle.h"

#include "core/support/Files.h"

#include <llvm/Support/FileSystem.h>

#include <cstdlib>

namespace pgolens {
namespace {

constexpr const char* fontsVariable = "FONTCONFIG_FILE";

} // namespace

std::optional<std::string> bundledPath(llvm::StringRef name) {
    std::string path = joinPath(installedPath("lib/pgolens/bundled"), name);
    if (!llvm::sys::fs::exists(path))
        return std::nullopt;
    return path;
}

BundledFonts::BundledFonts() {
    const std::optional<std::string> settings = bundledPath("fonts.conf");
    if (settings && !std::getenv(fontsVariable))
        isSet_ = ::setenv(fontsVariable, settings->c_str(), /*replace=*/0) == 0;
}

BundledFonts::~BundledFonts() {
    if (isSet_)
        ::unsetenv(fontsVariable);
}

} // namespace pgolens
