#include "app/plugin/Watch.h"

/// What Loader.cpp looks for.
extern "C" void pgolensWatch(llvm::PassBuilder& builder) {
    pgolens::watch(builder);
}
