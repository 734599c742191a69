#pragma once

#include "core/support/Job.h"
#include "core/support/Problem.h"

#include <llvm/Support/JSON.h>

#include <chrono>
#include <optional>
#include <string>

namespace pgolens {

struct WorkerReply {
    llvm::json::Object result;
    /// What the worker printed, such as LLVM's warnings.
    std::string log;
};

struct WorkerCall {
    /// The name of a task in app/worker.
    std::string task;
    /// What the task works on, usually a file. It starts the message if the worker dies.
    std::string subject;
    /// Keep it small: bulk data travels in files that the request and the result name.
    llvm::json::Object request;
    std::optional<std::chrono::milliseconds> timeLimit;
};

/// Runs one task in a process of its own, since LLVM keeps state in globals and may abort on bad input.
/// Cancelling `job` kills the worker and all that it started.
Expected<WorkerReply> runWorker(WorkerCall call, const Job& job);

/// Reads the message that a worker left. Anything malformed is an error.
Expected<llvm::json::Object> parseWorkerMessage(llvm::StringRef text);

} // namespace pgolens
