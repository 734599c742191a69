#include "core/toolchain/rustc/RustcWrapper.h"

#include <llvm/Support/raw_ostream.h>

#include <cstdlib>

int main(int argc, char** argv) {
    if (argc < 2 || !std::getenv(pgolens::recordsVariable)) {
        llvm::errs() << "pgolens-rustc is a part of pgolens, and is not run by hand\n";
        return 2;
    }
    llvm::Expected<int> status = pgolens::wrapRustc({argv + 1, argv + argc});
    if (status)
        return *status;
    llvm::errs() << "error: " << llvm::toString(status.takeError()) << '\n';
    return 2;
}
