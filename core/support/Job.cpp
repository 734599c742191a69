#include "core/support/Job.h"

#include <llvm/Support/Threading.h>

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
    const auto work = [&] {
        for (std::size_t index = next++; index < count && !isCancelled(); index = next++)
            body(index);
    };
    std::vector<std::jthread> threads;
    for (std::size_t started = 1; started < std::min<std::size_t>(parallelism_, count); ++started)
        threads.emplace_back(work);
    work();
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
