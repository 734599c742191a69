#pragma once

#include "core/support/Problem.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

namespace pgolens {

struct Progress {
    std::string activity;
    std::size_t done = 0;
    /// 0 where the amount of work is unknown.
    std::size_t total = 0;
};

/// One piece of long work: how parallel it may be, who follows it, and whether it is still wanted.
class Job {
public:
    /// Called from any thread, one call at a time.
    using Listener = std::function<void(const Progress&)>;

    /// A `parallelism` of 0 means one thread or worker for each core.
    explicit Job(unsigned parallelism = 0, Listener listener = {});

    unsigned parallelism() const { return parallelism_; }
    void report(const Progress& progress);

    void cancel() { cancelled_ = true; }
    bool isCancelled() const { return cancelled_; }
    /// An error once the job is cancelled.
    Error checkCancelled() const;

    /// Calls `body` with each index below `count`, in parallel. Cancelling skips the rest.
    void forEach(std::size_t count, llvm::function_ref<void(std::size_t)> body) const;
    /// The same for many small steps. A thread takes a run of neighbours at a time.
    void forEachRun(std::size_t count, llvm::function_ref<void(std::size_t)> body) const;
    /// As `forEach`, reporting each finished index as progress of `activity`.
    void forEach(const std::string& activity, std::size_t count, llvm::function_ref<void(std::size_t)> body);

    /// The results of two calls, made in parallel. Cancelling skips neither.
    template <typename First, typename Second>
    auto both(First first, Second second) const {
        std::optional<std::invoke_result_t<First>> one;
        std::optional<std::invoke_result_t<Second>> other;
        Job(parallelism_).forEach(2, [&](std::size_t index) {
            if (index == 0)
                one.emplace(first());
            else
                other.emplace(second());
        });
        return std::pair(std::move(*one), std::move(*other));
    }

private:
    unsigned parallelism_;
    Listener listener_;
    std::mutex listenerMutex_;
    std::atomic<bool> cancelled_ = false;
};

} // namespace pgolens
