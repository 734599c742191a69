#include "filter.h"

namespace {

// Turns each run of spaces into one.
class Squeezer : public Filter {
    bool apply(Message& message) override {
        char* text = message.body.data();
        size_t kept = 0;
        for (size_t i = 0; i < message.body.size(); ++i) {
            if (text[i] == ' ' && kept > 0 && text[kept - 1] == ' ')
                continue;
            text[kept++] = text[i];
        }
        message.body.truncate(kept);
        return kept > 0;
    }
};

// Hides numbers.
class Redactor : public Filter {
    bool apply(Message& message) override {
        char* text = message.body.data();
        for (size_t i = 0; i < message.body.size(); ++i) {
            if (text[i] >= '0' && text[i] <= '9')
                text[i] = '#';
        }
        return true;
    }
};

// Drops long messages, unless they are urgent.
class Limiter : public Filter {
public:
    explicit Limiter(int maxWords) : maxWords_(maxWords) {}

private:
    bool apply(Message& message) override {
        if (message.priority >= 90)
            return true;
        return countWords(message.body) <= maxWords_;
    }

    int maxWords_;
};

} // namespace

Filter* makeSqueezer() {
    return new Squeezer;
}

Filter* makeRedactor() {
    return new Redactor;
}

Filter* makeLimiter(int maxWords) {
    return new Limiter(maxWords);
}
