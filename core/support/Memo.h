#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <map>
#include <mutex>
#include <optional>

namespace pgolens {

/// Results that are costly to make and are asked for again. Safe to use from several threads.
template <typename Key, typename Value>
class Memo {
public:
    /// The reference lasts as long as this does.
    const Value& get(const Key& key, llvm::function_ref<Value()> make) const {
        std::unique_lock lock(mutex_);
        Entry& entry = entries_[key];
        lock.unlock();
        std::call_once(entry.made, [&] { entry.value.emplace(make()); });
        return *entry.value;
    }

private:
    struct Entry {
        std::once_flag made;
        std::optional<Value> value;
    };
    mutable std::mutex mutex_;
    mutable std::map<Key, Entry> entries_;
};

} // namespace pgolens
