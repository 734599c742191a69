#pragma once

#include "message.h"

class Filter {
public:
    virtual ~Filter() = default;
    // Returns false to drop the message.
    virtual bool apply(Message& message) = 0;
};

Filter* makeSqueezer();
Filter* makeRedactor();
Filter* makeLimiter(int maxWords);
