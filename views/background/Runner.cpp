#include "views/background/Runner.h"

#include <QElapsedTimer>
#include <QThreadPool>

namespace pgolens {
namespace {

unsigned jobParallelism = 0;

void startInPool(std::function<void()> work) {
    // A sort must not queue behind a load, however few cores there are.
    constexpr int leastThreads = 16;
    QThreadPool* pool = QThreadPool::globalInstance();
    // There is none while the program ends.
    if (pool == nullptr)
        return;
    pool->setMaxThreadCount(std::max(leastThreads, QThread::idealThreadCount()));
    pool->start(std::move(work));
}

} // namespace

struct Runner::Task : std::enable_shared_from_this<Task> {
    explicit Task(Runner* owner)
        : runner(owner), job(jobParallelism, [this](const Progress& progress) { report(progress); }) {}

    /// Calls `action` on the runner's thread, unless the task is abandoned before that.
    void post(std::function<void(Runner&)> action) {
        const std::lock_guard lock(mutex);
        if (runner == nullptr)
            return;
        QMetaObject::invokeMethod(
            runner,
            [owner = runner, self = shared_from_this(), action = std::move(action)] {
                if (owner->task_ == self)
                    action(*owner);
            },
            Qt::QueuedConnection);
    }

    void report(const Progress& progress) {
        constexpr int intervalMs = 40;
        if (progress.activity == lastActivity && sinceReport.isValid() && !sinceReport.hasExpired(intervalMs))
            return;
        lastActivity = progress.activity;
        sinceReport.start();
        post([progress](Runner& owner) { Q_EMIT owner.progressed(progress); });
    }

    std::mutex mutex;
    Runner* runner;
    Job job;
    std::string lastActivity;
    QElapsedTimer sinceReport;
};

Runner::~Runner() {
    abandon();
}

void Runner::setParallelism(unsigned parallelism) {
    jobParallelism = parallelism;
}

void Runner::start(std::function<void(Job&)> work, std::function<void()> done) {
    abandon();
    task_ = std::make_shared<Task>(this);
    done_ = std::move(done);
    startInPool([task = task_, work = std::move(work)] {
        if (!task->job.isCancelled())
            work(task->job);
        task->post([](Runner& runner) {
            const std::function<void()> finish = std::exchange(runner.done_, {});
            const Busy finishing;
            runner.cancel();
            finish();
        });
    });
    if (!busy_) {
        busy_.emplace();
        Q_EMIT runningChanged(true);
    }
}

void Runner::cancel() {
    abandon();
    if (busy_) {
        busy_.reset();
        Q_EMIT runningChanged(false);
    }
}

void Runner::abandon() {
    done_ = {};
    if (const std::shared_ptr<Task> task = std::exchange(task_, nullptr)) {
        const std::lock_guard lock(task->mutex);
        task->runner = nullptr;
        task->job.cancel();
    }
}

void releaseInBackground(std::shared_ptr<const void> value) {
    // In a box, since the pool's copies of the function may die on this thread.
    auto box = std::make_shared<std::shared_ptr<const void>>(std::move(value));
    startInPool([box] { box->reset(); });
}

} // namespace pgolens
