#pragma once

#include "buffer.h"

struct Message {
    Buffer topic;
    Buffer body;
    int priority = 0;
};

// Makes up traffic, the same on every run.
class Traffic {
public:
    Message* next();

private:
    unsigned random(unsigned limit);
    unsigned state_ = 1;
};

unsigned hashTopic(const char* text, size_t size);
unsigned hashBody(const char* text, size_t size);
int countWords(const Buffer& text);
