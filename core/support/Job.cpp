#include "core/support/Job.h"

#include <llvm/Support/Threading.h>

#include <algorithm>
#include <exception>
#include <system_error>
#include <thread>
#include <vector>

namespace pgolens {

Job::Job(unsigned parallelism, Listener listener)
    : parallelism_(llvm::hardware_concurrency(parallelism).compute_thread_count()),
      listener_(std::move(listener)) {}

void Job::report(const Progress& progress) {
    if (!listener_)
        return;
    const std::scoped_lock lock(listenerMutex_);
    listener_(progress);
}

Error Job::checkCancelled() const {
    return isCancelled() ? problem("cancelled") : Error::success();
}

void Job::forEach(std::size_t count, llvm::function_ref<void(std::size_t)> body) const {
    std::atomic<std::size_t> next = 0;
    std::mutex mutex;
    std::exception_ptr thrown;
    const auto work = [&] {
        try {
            for (std::size_t index = next++; index < count && !isCancelled(); index = next++)
                body(index);
        } catch (...) {
            // Memory ran out, or an input is damaged. The caller's thread is the one that can report it.
            const std::scoped_lock lock(mutex);
            thrown = std::current_exception();
            next = count;
        }
    };
    std::vector<std::jthread> threads;
    try {
        while (threads.size() + 1 < std::min<std::size_t>(parallelism_, count))
            threads.emplace_back(work);
    } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): fewer threads will do.
    }
    work();
    threads.clear();
    if (thrown)
        std::rethrow_exception(thrown);
}

void Job::forEachRun(std::size_t count, llvm::function_ref<void(std::size_t)> body) const {
    // Long enough that threads seldom need the same part of a file, and short enough to share the work
    // evenly.
    constexpr std::size_t runLength = 32;
    forEach((count + runLength - 1) / runLength, [&](std::size_t run) {
        for (std::size_t index = run * runLength; index < std::min(count, (run + 1) * runLength); ++index)
            body(index);
    });
}

void Job::forEach(const std::string& activity, std::size_t count,
                  llvm::function_ref<void(std::size_t)> body) {
    std::atomic<std::size_t> done = 0;
    report({activity, 0, count});
    forEach(count, [&](std::size_t index) {
        body(index);
        report({activity, ++done, count});
    });
}

} // namespace pgolens
