#include "router.h"

Router::Router() {
    recent_ = new unsigned[recentCount]();
    // Set aside now, because there may be no memory left when it is needed.
    crashReport_ = new char[256 * 1024];
    archive_.reserve(1024 * 1024);
}

Router::~Router() {
    for (int i = 0; i < filterCount_; ++i)
        delete filters_[i];
    delete[] recent_;
    delete[] crashReport_;
}

void Router::deliver(Message& message) {
    for (int i = 0; i < filterCount_; ++i) {
        if (!filters_[i]->apply(message))
            return;
    }
    if (!isRepeat(message))
        enqueue(message);
}

bool Router::isRepeat(const Message& message) {
    unsigned hash = hashTopic(message.topic.data(), message.topic.size());
    hash ^= hashBody(message.body.data(), message.body.size());
    unsigned& slot = recent_[hash % recentCount];
    if (slot == hash) [[likely]]
        return true;
    slot = hash;
    return false;
}

void Router::enqueue(const Message& message) {
    queue_.append(message.body.data(), message.body.size());
    if (queue_.size() > 100)
        flush();
    if (message.priority > 97)
        archive(message);
    ++delivered_;
}

void Router::archive(const Message& message) {
    archive_.append(message.topic.data(), message.topic.size());
    archive_.append(message.body.data(), message.body.size());
}

void Router::flush() {
    Buffer packet;
    packet.append(queue_.data(), queue_.size());
    queue_.truncate(0);
}
