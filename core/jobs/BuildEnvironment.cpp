#include "core/jobs/BuildEnvironment.h"

#include "core/support/Files.h"
#include "core/support/PluginNames.h"

#include <llvm/Support/Program.h>

#include <unistd.h>

namespace pgolens {

std::string pluginPath() {
    return installedPath(joinPath("lib/pgolens", pluginFileName));
}

BuildEnvironment::BuildEnvironment() {
    for (char** variable = environ; *variable; ++variable)
        if (llvm::StringRef(*variable).split('=').first != pluginFolderVariable)
            variables_.emplace_back(*variable);
}

void BuildEnvironment::setPluginFolder(const std::string& folder) {
    variables_.push_back(pluginFolderVariable + ("=" + folder));
}

Error BuildEnvironment::run(llvm::ArrayRef<std::string> command, llvm::StringRef activity) const {
    const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(command.front());
    if (!program)
        return fileProblem(command.front(), "there is no such program");
    const std::vector<llvm::StringRef> arguments(command.begin(), command.end());
    const std::vector<llvm::StringRef> variables(variables_.begin(), variables_.end());
    std::string failure;
    if (llvm::sys::ExecuteAndWait(*program, arguments, variables, {}, 0, 0, &failure) == 0)
        return Error::success();
    return fileProblem(command.front(), failure.empty() ? "the " + activity.str() + " failed" : failure);
}

} // namespace pgolens
