#include "core/support/Version.h"

namespace pgolens {

llvm::StringRef version() {
    return PGOLENS_VERSION;
}

} // namespace pgolens
