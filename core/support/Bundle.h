#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace pgolens {

/// A file or folder that a relocatable archive carries in place of the system's. Other installations have
/// none.
std::optional<std::string> bundledPath(llvm::StringRef name);

/// While this lives, fontconfig starts with an archive's fonts beside the system's. The setting is a variable
/// of the environment, so start no other program meanwhile.
class BundledFonts {
public:
    BundledFonts();
    BundledFonts(const BundledFonts&) = delete;
    BundledFonts& operator=(const BundledFonts&) = delete;
    ~BundledFonts();

private:
    bool isSet_ = false;
};

} // namespace pgolens
