#pragma once

#include <stddef.h>

// Bytes that grow as needed.
class Buffer {
public:
    Buffer() = default;
    Buffer(const Buffer&) = delete;
    ~Buffer() { delete[] bytes_; }

    void reserve(size_t capacity);
    void append(const char* bytes, size_t count);
    void truncate(size_t size) { size_ = size; }

    char* data() const { return bytes_; }
    size_t size() const { return size_; }

private:
    char* bytes_ = nullptr;
    size_t size_ = 0;
    size_t capacity_ = 0;
};
