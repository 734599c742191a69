#include "app/plugin/Watch.h"

#include "app/plugin/Host.h"
#include "app/plugin/Watcher.h"
#include "core/support/PluginNames.h"

#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Signals.h>

namespace pgolens {
namespace {

/// For the host's report of a crash.
constexpr const char* activity = "The pgolens plugin is saving a snapshot. To get around a crash here, build "
                                 "without it (in CMake: PGOLENS_USE_PLUGIN=OFF).";

void say(const llvm::Twine& message) {
    // In one piece, and not through LLVM's stream, which the threads of a link share.
    std::fputs(("pgolens plugin: " + message + "\n").str().c_str(), stderr);
}

/// A cache would keep the object and not the snapshot, and its next hit would leave that missing or outdated.
/// It keeps nothing of a compilation that fails.
void refuseCache() {
    const std::string launcher = cachingLauncher();
    if (launcher.empty() || llvm::sys::Process::GetEnv(pluginFolderVariable))
        return;
    say("error: " + launcher +
        " would keep or send back the object without its snapshot. In place of -fpass-plugin, put 'pgolens "
        "snapshot --launch --plugin --kind instr --' before the command; or compile without " +
        launcher + ".");
    llvm::sys::RunInterruptHandlers();
    std::_Exit(1);
}

Expected<std::unique_ptr<Watcher>> watchHost() {
    // Once, since a link has many modules and a long command.
    static const std::optional<Words> command = llvm::expectedToOptional(hostCommand());
    if (!command)
        return problem("cannot read the command from /proc, or one of its response files");
    if (hostIsLinker())
        return watchLink(*command);
    refuseCache();
    return watchCompile(*command);
}

} // namespace

void warnOfNoSnapshot(Error cause) {
    say("warning: no snapshot is saved: " + llvm::toString(std::move(cause)));
}

void watch(llvm::PassBuilder& builder) {
    const llvm::PrettyStackTraceString note(activity);
    llvm::PassInstrumentationCallbacks* callbacks = builder.getPassInstrumentationCallbacks();
    if (!callbacks)
        return warnOfNoSnapshot(problem("this program does not let a plugin follow its passes"));
    // A command may name the plugin twice, and a thread runs one pipeline at a time.
    thread_local std::weak_ptr<Watcher> current;
    if (!current.expired())
        return;
    std::shared_ptr<Watcher> made;
    if (Error error = watchHost().moveInto(made))
        return warnOfNoSnapshot(std::move(error));
    current = made;
    callbacks->registerBeforeNonSkippedPassCallback(
        [watcher = std::move(made)](llvm::StringRef pass, const llvm::Any& code) mutable {
            const auto* module = llvm::any_cast<const llvm::Module*>(&code);
            if (!module || !watcher)
                return;
            const llvm::PrettyStackTraceString note(activity);
            // LLVM's analyses take IR that is not constant.
            if (Error error = watcher->beforePass(pass, const_cast<llvm::Module&>(**module))) {
                warnOfNoSnapshot(std::move(error));
                watcher.reset();
            }
        });
}

} // namespace pgolens
