#include "core/support/Exits.h"

#include "core/support/DamagedInput.h"
#include "core/support/Leftovers.h"

#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/raw_ostream.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <iostream>
#include <new>
#include <pthread.h>
#include <semaphore.h>
#include <tuple>
#include <unistd.h>

namespace pgolens {
namespace {

constexpr int failureStatus = 2;
/// A shell reports the end by a signal as this plus its number.
constexpr int firstSignalStatus = 128;

const char* programName = "";
sem_t signalArrived;
std::atomic<int> endingSignal = 0;

/// It needs no memory.
int fail(const char* cause, const char* detail = "") {
    std::ignore = std::fprintf(stderr, "%s: %s%s\n", programName, cause, detail);
    return failureStatus;
}

[[noreturn]] void waitForTheEnd() {
    while (true)
        ::pause();
}

/// A handler may do next to nothing, so it wakes `cleanUpOnSignal`.
void noteSignal(int signal) {
    endingSignal = signal;
    ::sem_post(&signalArrived);
    // The write would go on to fail with a message, though a reader that has had enough is no error.
    if (signal == SIGPIPE)
        waitForTheEnd();
}

void* cleanUpOnSignal(void* /*unused*/) {
    while (::sem_wait(&signalArrived) != 0) {
    }
    clearLeftoversForGood();
    // Ending by the signal itself lets a shell or make see that the user interrupted.
    std::signal(endingSignal, SIG_DFL);
    ::raise(endingSignal);
    // The first process of a container outlives that.
    ::_exit(firstSignalStatus + endingSignal);
}

void handleSignals() {
    // A file-size limit is then an error of the write, like a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
    // If our parent left this one ignored, no child's exit status could be read.
    std::signal(SIGCHLD, SIG_DFL);

    ::sem_init(&signalArrived, 0, 0);
    if (pthread_t cleaner = {}; ::pthread_create(&cleaner, nullptr, cleanUpOnSignal, nullptr) != 0)
        return;
    for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM})
        if (std::signal(signal, noteSignal) == SIG_IGN) // As under nohup.
            std::signal(signal, SIG_IGN);
}

void handleFatalErrors() {
    llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { throw std::bad_alloc(); });
    llvm::install_fatal_error_handler([](void*, const char* reason, bool) {
        clearLeftoversForGood();
        ::_exit(fail("LLVM gave up: ", reason));
    });
    // For memory that runs out where no exception may pass, as in a destructor.
    static const std::terminate_handler usual = std::set_terminate([] {
        try {
            if (const std::exception_ptr cause = std::current_exception())
                std::rethrow_exception(cause);
        } catch (const std::bad_alloc&) {
            ::_exit(fail("out of memory"));
        } catch (...) {
            usual();
        }
        std::abort();
    });
}

/// LLVM ends the process with status 1 if one of its streams still holds an error when it is destroyed.
int flushStreams(int status) {
    llvm::outs().flush();
    const std::error_code failure = std::cout.flush() ? llvm::outs().error() : llvm::errnoAsErrorCode();
    llvm::outs().clear_error();
    llvm::errs().clear_error();
    return failure ? fail("standard output: cannot write it: ", failure.message().c_str()) : status;
}

} // namespace

int runMain(const char* program, llvm::function_ref<int()> body) {
    programName = program;
    // Else a file could get the number of a closed standard stream, and with it that stream's text.
    std::ignore = llvm::sys::Process::FixupStandardFileDescriptors();
    handleSignals();
    handleFatalErrors();
    int status = 0;
    try {
        status = body();
    } catch (const std::bad_alloc&) {
        status = fail("out of memory");
    } catch (const DamagedInput& damage) {
        status = fail(damage.what());
    }
    if (endingSignal != 0)
        waitForTheEnd();
    return flushStreams(status);
}

} // namespace pgolens
