#include "core/support/Process.h"

#include "core/support/Files.h"
#include "core/support/Leftovers.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace pgolens {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

std::vector<std::string> environmentWith(llvm::ArrayRef<std::string> changes) {
    const auto nameOf = [](llvm::StringRef variable) { return variable.split('=').first; };
    std::vector<std::string> variables;
    for (char** variable = environ; *variable; ++variable)
        if (!llvm::is_contained(llvm::map_range(changes, nameOf), nameOf(*variable)))
            variables.emplace_back(*variable);
    for (const std::string& change : changes)
        if (llvm::StringRef(change).contains('='))
            variables.push_back(change);
    return variables;
}

std::vector<char*> pointersTo(std::vector<std::string>& words) {
    std::vector<char*> pointers;
    for (std::string& word : words)
        pointers.push_back(word.data());
    pointers.push_back(nullptr);
    return pointers;
}

/// Not LLVM's `ExecuteNoWait`, which can set neither the working folder nor the process group.
Expected<pid_t> start(const ProcessCall& call, const TemporaryFolder& streams) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawnattr_init(&attributes);
    const llvm::scope_exit destroy([&] {
        ::posix_spawn_file_actions_destroy(&actions);
        ::posix_spawnattr_destroy(&attributes);
    });
    const auto redirect = [&](int stream, const std::string& path, int flags) {
        ::posix_spawn_file_actions_addopen(&actions, stream, path.c_str(), flags, S_IRUSR | S_IWUSR);
    };
    redirect(STDIN_FILENO, call.input.empty() ? "/dev/null" : streams.file("input"), O_RDONLY);
    redirect(STDOUT_FILENO, streams.file("output"), O_WRONLY | O_CREAT);
    redirect(STDERR_FILENO, streams.file("errors"), O_WRONLY | O_CREAT);
    if (!call.directory.empty())
        ::posix_spawn_file_actions_addchdir_np(&actions, call.directory.c_str());
    if (!call.staysInGroup)
        ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    std::vector<std::string> command = call.command;
    std::vector<std::string> environment = environmentWith(call.environment);
    pid_t child = 0;
    const std::scoped_lock lock(leftovers().mutex);
    if (const int failure = ::posix_spawnp(&child, command.front().c_str(), &actions, &attributes,
                                           pointersTo(command).data(), pointersTo(environment).data()))
        return fileProblem(command.front(), "cannot start it: " + std::generic_category().message(failure));
    leftovers().children.insert(child);
    return child;
}

/// The child stays a zombie, so that its number cannot go to another process before its group is killed.
std::optional<std::string> endingOf(pid_t child) {
    siginfo_t state = {};
    if (::waitid(P_PID, static_cast<id_t>(child), &state, WEXITED | WNOHANG | WNOWAIT) != 0)
        return llvm::errnoAsErrorCode().message();
    if (state.si_pid == 0)
        return std::nullopt;
    if (state.si_code != CLD_EXITED)
        return ::strsignal(state.si_status);
    return state.si_status == 0 ? "" : "exit status " + std::to_string(state.si_status);
}

ProcessResult await(pid_t child, const ProcessCall& call, const Job& job) {
    const Clock::time_point start = Clock::now();
    while (true) {
        if (std::optional<std::string> ending = endingOf(child))
            return {std::move(*ending)};
        if (job.isCancelled())
            return {"cancelled"};
        const Clock::duration elapsed = Clock::now() - start;
        if (call.timeLimit && elapsed > *call.timeLimit)
            return {"out of time", true};
        // A pause in proportion to the wait so far costs short tasks little, and long ones few wake-ups.
        std::this_thread::sleep_for(std::clamp<Clock::duration>(elapsed / 100, 200us, 10ms));
    }
}

} // namespace

Expected<ProcessResult> runProcess(const ProcessCall& call, const Job& job) {
    Expected<TemporaryFolder> streams = TemporaryFolder::create();
    if (!streams)
        return streams.takeError();
    if (!call.input.empty())
        if (Error error = writeFile(streams->file("input"), call.input))
            return error;
    Expected<pid_t> child = start(call, *streams);
    if (!child)
        return child.takeError();
    ProcessResult result = await(*child, call, job);
    if (!result.failure.empty())
        ::kill(-*child, SIGKILL);
    {
        const std::scoped_lock lock(leftovers().mutex);
        leftovers().children.erase(*child);
    }
    ::waitpid(*child, nullptr, 0);

    if (Error error = job.checkCancelled())
        return error;
    for (const auto& [name, text] : {std::pair("output", &result.output), {"errors", &result.errors}}) {
        Expected<std::unique_ptr<llvm::MemoryBuffer>> content = readFile(streams->file(name));
        if (!content)
            return content.takeError();
        *text = (*content)->getBuffer();
    }
    return result;
}

} // namespace pgolens
