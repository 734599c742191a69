#include "app/worker/Task.h"
#include "core/support/Files.h"
#include "core/support/Json.h"
#include "core/support/Worker.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

#include <csignal>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

namespace {

using namespace pgolens;

/// Leads a process group, so that the compilers it starts end with it, and ends when its parent does.
void tieToParent() {
    ::setpgid(0, 0);
    std::signal(SIGHUP, [](int) { ::kill(0, SIGKILL); });
    ::prctl(PR_SET_PDEATHSIG, SIGHUP);
}

/// Bad input may abort LLVM, which is reported; a core file would only litter the user's folder.
void disableCoreFiles() {
    const rlimit none = {0, 0};
    ::setrlimit(RLIMIT_CORE, &none);
}

Expected<llvm::json::Object> runTask(llvm::StringRef name, const std::string& requestPath) {
    Expected<std::unique_ptr<llvm::MemoryBuffer>> text = readFile(requestPath);
    if (!text)
        return text.takeError();
    Expected<llvm::json::Object> request = parseWorkerMessage((*text)->getBuffer());
    if (!request)
        return request.takeError();
    for (const Tasks::entry& task : Tasks::entries())
        if (task.getName() == name)
            return task.instantiate()->run(*request);
    return problem("pgolens-worker has no task '" + name + "'; it may belong to another release");
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 4) {
        llvm::errs() << "pgolens-worker is a part of pgolens, and is not run by hand\n";
        return 2;
    }
    tieToParent();
    disableCoreFiles();
    // The parent removes the request's folder, however this process ends.
    ::setenv("TMPDIR", llvm::sys::path::parent_path(argv[2]).str().c_str(), /*overwrite=*/1);
    std::signal(SIGXFSZ, SIG_IGN);
    Expected<llvm::json::Object> result = runTask(argv[1], argv[2]);
    const llvm::json::Value reply =
        result ? std::move(*result)
               : llvm::json::Object{{"error", escapeBytes(llvm::toString(result.takeError()))}};
    if (Error error = writeFile(argv[3], llvm::formatv("{0}", reply).str())) {
        llvm::errs() << llvm::toString(std::move(error)) << '\n';
        return 2;
    }
    // Tearing down LLVM's globals would only take time.
    ::_exit(0);
}
