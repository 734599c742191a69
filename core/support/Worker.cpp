#include "core/support/Worker.h"

#include "core/support/Files.h"
#include "core/support/Format.h"
#include "core/support/Json.h"
#include "core/support/Process.h"

#include <llvm/Support/FormatVariadic.h>

namespace pgolens {
namespace {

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
    if (fields->getString("error"))
        return problem(bytesIn(*fields, "error"));
    return std::move(*fields);
}

Expected<WorkerReply> runWorker(WorkerCall call, const Job& job) {
    Expected<TemporaryFolder> folder = TemporaryFolder::create();
    if (!folder)
        return folder.takeError();
    const std::string request = folder->file("request");
    const std::string reply = folder->file("reply");
    if (Error error =
            writeFile(request, llvm::formatv("{0}", llvm::json::Value(std::move(call.request))).str()))
        return error;

    Expected<ProcessResult> worker =
        runProcess({.command = {installedPath("libexec/pgolens/pgolens-worker"), call.task, request, reply},
                    .timeLimit = call.timeLimit},
                   job);
    if (!worker)
        return worker.takeError();
    if (worker->ranOutOfTime) {
        const double seconds = std::chrono::duration<double>(*call.timeLimit).count();
        return fileProblem(call.subject, llvm::formatv("stopped at the time limit of {0:F0} s", seconds));
    }
    std::string log = worker->output + worker->errors;
    if (!worker->failure.empty())
        return died(call, worker->failure, log);
    Expected<llvm::json::Object> result = parseWorkerMessage(contentOf(reply));
    if (!result)
        return result.takeError();
    return WorkerReply{std::move(*result), std::move(log)};
}

} // namespace pgolens
