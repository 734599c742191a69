#include "core/jobs/BuildEnvironment.h"
#include "core/jobs/LaunchJob.h"
#include "core/support/Files.h"
#include "core/toolchain/Programs.h"
#include "core/toolchain/Words.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace pgolens {
namespace {

namespace fs = llvm::sys::fs;

bool linksWithCsLayer(llvm::ArrayRef<std::string> linker) {
    return llvm::any_of(linker, [](llvm::StringRef word) {
        return isAnyOf(word.ltrim('-'), {"plugin-opt=cs-profile-*", "lto-cs-profile-*"});
    });
}

/// The linker's own command, as clang's driver would run it.
Expected<Words> linkerOf(Words command) {
    command.emplace_back("-###");
    Expected<ProcessResult> plan = runTool(command);
    if (!plan)
        return plan.takeError();
    if (!plan->failure.empty())
        return fileProblem(command.front(), causeOf(*plan));
    // Each job is a line of quoted words after a space.
    for (llvm::StringRef rest = plan->errors; !rest.empty();)
        if (!rest.starts_with(" \""))
            rest = rest.split('\n').second;
        else if (Words words = takeShellLine(rest);
                 llvm::is_contained(words, "-o") && !isAnyOf(words[1], {"-cc1*"}) && words.back() != "-o")
            return words;
    return fileProblem(command.front(), "this command links nothing");
}

} // namespace

Expected<std::vector<std::string>> launchLink(llvm::ArrayRef<std::string> command, Job& job) {
    BuildEnvironment environment;
    Expected<Words> linker = linkerOf(command.vec());
    if (!linker)
        return linker.takeError();
    Expected<TemporaryFolder> folder = TemporaryFolder::create();
    if (!folder)
        return folder.takeError();
    const std::string output = llvm::find(llvm::reverse(*linker), "-o")[-1];
    const bool hasCsStage = linksWithCsLayer(*linker);
    Words link = command.vec();
    if (hasCsStage) {
        if (!llvm::sys::path::filename(linker->front()).contains("lld"))
            return fileProblem(output, "only lld can save the CS stage of a link; link with -fuse-ld=lld");
        environment.setPluginFolder(folder->path());
        // A module that comes from the link's cache meets no pass.
        link.insert(link.end(),
                    {"-Xlinker", "--load-pass-plugin=" + pluginPath(), "-Xlinker", "--thinlto-cache-dir="});
    }
    if (Error error = environment.run(link, "link"))
        return error;

    CodeList code;
    std::error_code failure;
    for (fs::directory_iterator entry(folder->path(), failure), end; entry != end && !failure;
         entry.increment(failure))
        code.snapshots.push_back(entry->path());
    if (failure)
        return fileProblem(folder->path(), "cannot read this folder: " + failure.message());
    if (Error error = snapshotCode(code, {Stage::CsInstr}, {}, output + ".link.pgosnap", {}, job).takeError())
        return error;
    if (hasCsStage && code.snapshots.empty())
        return Words{output + ": the plugin has saved no module of this link; it needs lld " +
                     std::to_string(LLVM_VERSION_MAJOR) + ", optimisation, and objects compiled with -flto"};
    return Words();
}

} // namespace pgolens
