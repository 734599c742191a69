#pragma once

#include "core/support/Job.h"
#include "core/support/Problem.h"

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace pgolens {

struct ProcessCall {
    /// The program, looked for on PATH, and its arguments. No shell is involved.
    std::vector<std::string> command;
    /// The working folder; empty for ours.
    std::string directory;
    /// Changes to our environment: "NAME=value" sets a variable, and "NAME" removes it.
    std::vector<std::string> environment;
    /// What it reads from its standard input.
    std::string input;
    std::optional<std::chrono::milliseconds> timeLimit;
    /// For what a worker starts, which has to end when the worker's process group is killed.
    bool staysInGroup = false;
};

struct ProcessResult {
    /// Empty for exit status 0. Else "exit status 3", or the name of the signal that ended it.
    std::string failure;
    bool ranOutOfTime = false;
    std::string output;
    std::string errors;
};

/// Runs a program to its end. It is an error only if the program cannot start or `job` is cancelled.
/// Whatever the program started is killed if it fails, is cancelled, or outlasts this process.
Expected<ProcessResult> runProcess(const ProcessCall& call, const Job& job);

} // namespace pgolens
