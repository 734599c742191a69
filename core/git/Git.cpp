#include "core/git/Git.h"

#include "core/support/Format.h"

#include <llvm/ADT/STLExtras.h>

namespace pgolens {

std::vector<std::string> withoutGitVariables() {
    return {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"};
}

Expected<ProcessResult> runGit(const std::string& folder, llvm::ArrayRef<std::string> arguments,
                               const Job& job, std::string input) {
    ProcessCall call = {{"git", "-C", folder}, {}, withoutGitVariables(), std::move(input)};
    llvm::append_range(call.command, arguments);
    // Without the first, even a question may rewrite the index.
    call.environment.insert(call.environment.end(),
                            {"GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C"});
    return runProcess(call, job);
}

Expected<std::string> askGit(const std::string& folder, llvm::ArrayRef<std::string> arguments, const Job& job,
                             std::string input) {
    Expected<ProcessResult> result = runGit(folder, arguments, job, std::move(input));
    if (!result)
        return result.takeError();
    if (result->failure.empty())
        return std::move(result->output);
    const llvm::StringRef complaint = llvm::StringRef(result->errors).trim().split('\n').first;
    return fileProblem(folder, "git " + arguments.front() + " failed: " +
                                   (complaint.empty() ? result->failure : printable(complaint)));
}

} // namespace pgolens
