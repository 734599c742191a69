#include "app/cli/Command.h"

#include <llvm/Support/raw_ostream.h>

namespace pgolens {

void printMessage(const llvm::Twine& message) {
    llvm::errs() << "pgolens: " << message << '\n';
}

} // namespace pgolens
