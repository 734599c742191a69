#pragma once

#include "core/support/Job.h"

#include <QObject>

#include <functional>
#include <memory>
#include <optional>

namespace pgolens {

/// While one exists, the window is not yet showing its final content. Screenshots and tests wait for that.
class Busy {
public:
    Busy() { ++count; }
    Busy(const Busy&) = delete;
    Busy& operator=(const Busy&) = delete;
    ~Busy() { --count; }

    static bool any() { return count > 0; }

private:
    static inline std::atomic<int> count = 0;
};

/// Does one kind of work off the UI thread. A new job cancels the one before it, whose result is dropped.
class Runner : public QObject {
    Q_OBJECT
public:
    using QObject::QObject;
    ~Runner() override;

    /// Calls `work(Job&)` on another thread, then `done(result)` on this one if it is still wanted.
    /// `work` may outlive the runner, so it captures values and shared pointers, never `this`.
    template <typename Work, typename Done>
    void run(Work work, Done done) {
        auto result = std::make_shared<std::optional<std::invoke_result_t<Work&, Job&>>>();
        start([result, work = std::move(work)](Job& job) mutable { result->emplace(work(job)); },
              [result, done = std::move(done)]() mutable { done(std::move(**result)); });
    }
    void cancel();
    bool isRunning() const { return busy_.has_value(); }

    /// For all later jobs of all runners; 0 means one worker for each core.
    static void setParallelism(unsigned parallelism);

Q_SIGNALS:
    void runningChanged(bool running);
    void progressed(const pgolens::Progress& progress);

private:
    struct Task;
    void start(std::function<void(Job&)> work, std::function<void()> done);
    void abandon();

    std::shared_ptr<Task> task_;
    std::function<void()> done_;
    std::optional<Busy> busy_;
};

/// Drops `value` on another thread: freeing a million records would stall this one.
void releaseInBackground(std::shared_ptr<const void> value);

/// A shared value whose last owner does not pay for freeing it.
template <typename T>
std::shared_ptr<const T> shareLarge(T value) {
    auto owner = std::make_shared<const T>(std::move(value));
    const T* pointer = owner.get();
    return {pointer, [owner = std::move(owner)](const T*) mutable { releaseInBackground(std::move(owner)); }};
}

} // namespace pgolens
