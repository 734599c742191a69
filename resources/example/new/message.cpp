#include "message.h"

#include <string.h>

static const char* const topics[] = {"orders/new", "orders/paid", "stock/low", "users/login", "users/logout"};
static const char* const words[] = {"Order ", "4711 ",    "was ",  "shipped ", "to ",
                                    "Lyon, ", "by rail ", "and  ", "paid ",    "in full. "};

unsigned Traffic::random(unsigned limit) {
    state_ = state_ * 1664525 + 1013904223;
    return (state_ >> 16) % limit;
}

Message* Traffic::next() {
    Message* message = new Message;
    const char* topic = topics[random(5)];
    message->topic.append(topic, strlen(topic));

    // Between two and fifteen words.
    for (unsigned left = 2 + random(14); left > 0; --left) {
        const char* word = words[random(10)];
        message->body.append(word, strlen(word));
    }
    message->priority = random(100);
    return message;
}

unsigned hashTopic(const char* text, size_t size) {
    unsigned hash = 2166136261;
    for (size_t i = 0; i < size; ++i) {
        if (text[i] == ' ')
            continue;
        hash = (hash ^ text[i]) * 16777619;
    }
    return hash;
}

unsigned hashBody(const char* text, size_t size) {
    unsigned hash = 2166136261;
    for (size_t i = 0; i < size; ++i) {
        if (text[i] == ' ')
            continue;
        hash = (hash ^ text[i]) * 16777619;
    }
    return hash;
}

int countTokens(const Buffer& text) {
    int count = 0;
    bool inWord = false;
    for (size_t i = 0; i < text.size(); ++i) {
        if (text.data()[i] == ' ') {
            inWord = false;
        } else if (!inWord) {
            inWord = true;
            ++count;
        }
    }
    return count;
}
