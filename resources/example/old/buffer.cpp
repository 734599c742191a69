#include "buffer.h"

#include <string.h>

void Buffer::reserve(size_t capacity) {
    if (capacity <= capacity_)
        return;
    char* larger = new char[capacity];
    if (size_ != 0)
        memcpy(larger, bytes_, size_);
    delete[] bytes_;
    bytes_ = larger;
    capacity_ = capacity;
}

void Buffer::append(const char* bytes, size_t count) {
    if (size_ + count > capacity_)
        reserve(2 * (size_ + count));
    memcpy(bytes_ + size_, bytes, count);
    size_ += count;
}
