#include "core/toolchain/Toolchain.h"

#include "core/toolchain/clang/ClangToolchain.h"
#include "core/toolchain/clang/CompileDatabase.h"
#include "core/toolchain/ir/IrToolchain.h"
#include "core/toolchain/rustc/RustcToolchain.h"

#include <array>

namespace pgolens {

const Toolchain& toolchainOf(Driver driver) {
    switch (driver) {
    case Driver::None:
        return irToolchain();
    case Driver::Clang:
        return clangToolchain();
    case Driver::Cargo:
    case Driver::Rustc:
        return rustcToolchain();
    }
    llvm_unreachable("every driver has a toolchain");
}

llvm::ArrayRef<const Toolchain*> allToolchains() {
    // A Cargo.toml starts like a compile database.
    static const std::array all = {&irToolchain(), &rustcToolchain(), &clangToolchain()};
    return all;
}

Expected<CommandBuild> readCommand(llvm::ArrayRef<std::string> command, const BuildOptions& options) {
    return readClangCommand(command, options);
}

} // namespace pgolens
