// What clang and lld load. It may meet any release of LLVM, so it calls that only through the dynamic linker.
#include "core/support/PluginNames.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/Plugins/PassPlugin.h>

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <string>

namespace {

using Watch = void (*)(llvm::PassBuilder&);

std::string describeHost() {
    using GetVersion = void (*)(unsigned*, unsigned*, unsigned*);
    const auto getVersion = reinterpret_cast<GetVersion>(::dlsym(RTLD_DEFAULT, "LLVMGetVersion"));
    if (!getVersion)
        return "has an LLVM that is older, or linked statically";
    unsigned major = 0;
    unsigned minor = 0;
    getVersion(&major, &minor, nullptr);
    return "has LLVM " + std::to_string(major) + '.' + std::to_string(minor) +
           (major == LLVM_VERSION_MAJOR ? " in another form" : "");
}

/// Null, with `failure` set, if the observer cannot work in this process.
Watch loadObserver(std::string& failure) {
    // A second LLVM beside the host's would abort the process, or misread its IR.
    if (!::dlopen(PGOLENS_LLVM_LIBRARY, RTLD_LAZY | RTLD_NOLOAD)) {
        failure = "it needs clang or lld " + std::to_string(LLVM_VERSION_MAJOR) +
                  " with the shared library " PGOLENS_LLVM_LIBRARY ", and this program " + describeHost();
        return nullptr;
    }
    Dl_info self = {};
    ::dladdr(reinterpret_cast<void*>(&loadObserver), &self);
    char* const real = ::realpath(self.dli_fname, nullptr);
    const std::string path = real ? real : self.dli_fname;
    std::free(real);
    void* const observer =
        ::dlopen((path.substr(0, path.rfind('/') + 1) + PGOLENS_OBSERVER).c_str(), RTLD_NOW | RTLD_LOCAL);
    void* const watch = observer ? ::dlsym(observer, "pgolensWatch") : nullptr;
    if (!watch)
        failure = std::string("its second part cannot be loaded: ") + ::dlerror();
    return reinterpret_cast<Watch>(watch);
}

/// Other releases expect another structure from a plugin, so there is no safe way to return.
[[noreturn]] void stopHost(const std::string& failure) {
    std::fprintf(stderr,
                 "pgolens plugin: error: %s. Leave the plugin out, and run pgolens snapshot on the build.\n",
                 failure.c_str());
    // llvm::sys::RunInterruptHandlers, which removes the outputs that have been begun.
    if (void* const cleanUp = ::dlsym(RTLD_DEFAULT, "_ZN4llvm3sys20RunInterruptHandlersEv"))
        reinterpret_cast<void (*)()>(cleanUp)();
    std::_Exit(1);
}

Watch chooseWatch() {
    std::string failure;
    if (const Watch watch = loadObserver(failure))
        return watch;
    // The launcher has checked the compiler's release, and deals with a snapshot that does not come.
    if (!std::getenv(pgolens::pluginFolderVariable))
        stopHost(failure);
    return [](llvm::PassBuilder&) {};
}

} // namespace

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
    static const Watch watch = chooseWatch();
    return {LLVM_PLUGIN_API_VERSION, "pgolens", PGOLENS_VERSION, watch};
}
