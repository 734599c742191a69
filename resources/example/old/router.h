#pragma once

#include "filter.h"

// Filters messages, drops repeats, and queues the rest.
class Router {
public:
    Router();
    ~Router();

    void addFilter(Filter* filter) { filters_[filterCount_++] = filter; }
    void deliver(Message& message);
    unsigned delivered() const { return delivered_; }

private:
    static constexpr unsigned recentCount = 64;

    bool isRepeat(const Message& message);
    void enqueue(const Message& message);
    void archive(const Message& message);
    void flush();

    Filter* filters_[8];
    int filterCount_ = 0;
    unsigned* recent_;
    char* crashReport_;
    Buffer queue_;
    Buffer archive_;
    unsigned delivered_ = 0;
};
