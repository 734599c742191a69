#include "core/support/Worker.h"

#include "core/support/Files.h"
#include "core/support/Format.h"
#include "core/support/Json.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Program.h>

#include <csignal>
#include <thread>

namespace pgolens {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

void stop(const llvm::sys::ProcessInfo& worker) {
    // The worker leads a process group, but may not have formed it yet.
    ::kill(-worker.Pid, SIGKILL);
    ::kill(worker.Pid, SIGKILL);
    llvm::sys::Wait(worker, std::nullopt);
}

/// Returns how the worker ended: empty for a clean exit.
Expected<std::string> await(const llvm::sys::ProcessInfo& worker, const WorkerCall& call, const Job& job) {
    const Clock::time_point start = Clock::now();
    while (true) {
        std::string signal;
        const llvm::sys::ProcessInfo state = llvm::sys::Wait(worker, /*SecondsToWait=*/0, &signal);
        if (state.Pid != 0)
            return state.ReturnCode > 0 ? "exit status " + std::to_string(state.ReturnCode) : signal;
        if (job.isCancelled()) {
            stop(worker);
            return job.checkCancelled();
        }
        const Clock::duration elapsed = Clock::now() - start;
        if (call.timeLimit && elapsed > *call.timeLimit) {
            stop(worker);
            const double seconds = std::chrono::duration<double>(*call.timeLimit).count();
            return fileProblem(call.subject, llvm::formatv("stopped at the time limit of {0:F0} s", seconds));
        }
        // A pause in proportion to the wait so far costs short tasks little, and long ones few wake-ups.
        std::this_thread::sleep_for(std::clamp<Clock::duration>(elapsed / 100, 200us, 10ms));
    }
}

std::string contentOf(const std::string& path) {
    const auto buffer = llvm::MemoryBuffer::getFile(path);
    return buffer ? (*buffer)->getBuffer().str() : std::string();
}

Error died(const WorkerCall& call, const std::string& ending, llvm::StringRef log) {
    const llvm::StringRef lines = log.trim();
    const llvm::StringRef lastWords = lines.substr(lines.rfind('\n') + 1).take_front(500);
    return fileProblem(call.subject, "the worker process died (" + ending + ")" +
                                         (lastWords.empty() ? "" : ": " + printable(lastWords)));
}

} // namespace

Expected<llvm::json::Object> parseWorkerMessage(llvm::StringRef text) {
    Expected<llvm::json::Value> message = parseJson(text);
    if (!message)
        return problem("a worker's message is damaged: " + llvm::toString(message.takeError()));
    llvm::json::Object* fields = message->getAsObject();
    if (!fields)
        return problem("a worker's message is damaged: it is not an object");
    if (const std::optional<llvm::StringRef> error = fields->getString("error"))
        return problem(*error);
    return std::move(*fields);
}

Expected<WorkerReply> runWorker(WorkerCall call, const Job& job) {
    Expected<TemporaryFolder> folder = TemporaryFolder::create();
    if (!folder)
        return folder.takeError();
    const std::string request = folder->file("request");
    const std::string reply = folder->file("reply");
    const std::string log = folder->file("log");
    if (Error error =
            writeFile(request, llvm::formatv("{0}", llvm::json::Value(std::move(call.request))).str()))
        return error;

    const std::string program = installedPath("libexec/pgolens/pgolens-worker");
    std::string failure;
    const llvm::sys::ProcessInfo worker = llvm::sys::ExecuteNoWait(
        program, {program, call.task, request, reply}, std::nullopt, {"", log, log}, 0, &failure);
    if (worker.Pid == 0)
        return fileProblem(program, "cannot start it: " + failure);

    Expected<std::string> ending = await(worker, call, job);
    if (!ending)
        return ending.takeError();
    if (!ending->empty()) {
        // A compiler that it started would run on.
        ::kill(-worker.Pid, SIGKILL);
        return died(call, *ending, contentOf(log));
    }
    Expected<llvm::json::Object> result = parseWorkerMessage(contentOf(reply));
    if (!result)
        return result.takeError();
    return WorkerReply{std::move(*result), contentOf(log)};
}

} // namespace pgolens
